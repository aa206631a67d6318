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
  /** Threads may have started and ended. */
  void listAgain();

  /** By the id in the process's own pid namespace; 0 if the runtime does not know the thread. */
  long find(int threadId);

  /** The same for an id that may be of another namespace: the owner of the stack has priority. */
  default long find(int threadId, long sp) {
    return find(threadId);
  }

  /**
   * For registers with only a pc, which is that of a C function that managed code has called: adds
   * the sp and fp that it was entered with. Any other registers stay as they are.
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

  /** Of the observed thread. */
  JavaThread describe();

  /** Of the observed thread; null if it could not be read. Allocates nothing. */
  JavaThread.@Nullable Status status();

  /**
   * The sp of the last managed frame of a thread that the runtime counts as waiting, which it does
   * until a woken thread has run again; 0 for any other thread.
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
