package dev.jfathom.core.runtime;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.JavaThread;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.walk.Positions;
import dev.jfathom.core.walk.StackSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * What a runtime knows of threads that are waiting or suspended. A thread is given by the address
 * of the runtime's own structure for it. Some methods are about the thread that was last
 * <em>observed</em>, by {@link #observe} or {@link #complete}.
 */
public interface RuntimeThreads {
  /** Refreshes the thread list, since threads may have started or ended. */
  void listAgain();

  /**
   * Finds a thread by its id in the process's own pid namespace; 0 if the runtime does not know it.
   */
  long find(int threadId);

  /**
   * Finds a thread by an id that may be from another pid namespace. A match by stack address has
   * priority.
   */
  default long find(int threadId, long sp) {
    return find(threadId);
  }

  /**
   * Completes registers that hold only the pc of a C function that managed code has called, by
   * adding the sp and fp at that function's entry. In any other case the registers are left
   * unchanged.
   */
  default void fillInCall(long thread, Registers registers) {}

  /** The first address past a thread's stack; 0 if it is unknown, or sp is not on that stack. */
  default long stackEnd(long thread, long sp) {
    return 0;
  }

  /** Reads the state of a thread, which may be running. */
  void observe(long thread);

  /** Observes a thread whose stack has been copied, and adds what is kept outside the stack. */
  default void complete(long thread, StackSnapshot snapshot) {
    observe(thread);
  }

  /** Describes the observed thread. */
  JavaThread describe();

  /** The observed thread's status; null if it could not be read. Allocates nothing. */
  JavaThread.@Nullable Status status();

  /**
   * The sp of the last managed frame of a thread that the runtime considers to be waiting; 0 for
   * any other thread. A woken thread is still considered to be waiting until it has run again.
   */
  default long spOfWait(long thread) {
    return 0;
  }

  /** True only while the thread runs generated code. */
  default boolean runsManagedCode(long thread) {
    return false;
  }

  /** Whether a frame of the last walk is that of a method with a native implementation. */
  default boolean isNativeMethod(StackSnapshot snapshot, Positions positions, int frame) {
    return false;
  }

  default boolean hasVirtualThreads() {
    return false;
  }

  /** Whether this is the frame in which a carrier thread runs a virtual one. */
  default boolean isCarrierFrame(Frame frame) {
    return false;
  }

  /**
   * A number that stays the same as long as no collection pauses the program, so that references to
   * objects stay valid; -1 during a pause.
   */
  default long heapEpoch() {
    return 0;
  }

  default Safepoint safepoint() {
    return Safepoint.UNKNOWN;
  }

  /** Whether a thread in this frame has reached a safepoint, whatever its state says. */
  default boolean isSafepointWait(Frame frame) {
    return false;
  }

  default RuntimeLocks locks() {
    return RuntimeLocks.NONE;
  }
}
