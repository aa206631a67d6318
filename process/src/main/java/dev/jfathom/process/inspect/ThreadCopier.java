package dev.jfathom.process.inspect;

import static dev.jfathom.core.walk.StackSnapshot.MAX_STACK;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.TaskReader;
import org.jspecify.annotations.Nullable;

/**
 * Copies the stack of a waiting or suspended thread into a snapshot whose registers are known.
 * Reusable.
 */
public final class ThreadCopier implements Runnable {
  /** A stack whose end is not known is copied up to unreadable memory, but no further than this. */
  private static final int MAX_UNKNOWN_STACK = 4 << 20;

  private static final int PAGE_SIZE = 4 << 10;
  private static final int MAX_GUARD = 64 << 10;
  private static final int GROWTH = 4;

  /**
   * The snapshot's first capacity. It is allocated beforehand, so that a suspended thread does not
   * wait for the allocation.
   */
  private static final int USUAL_STACK = 1 << 20;

  private static final int USUAL_SAVED_DATA = 64 << 10;

  private final StackSnapshot snapshot;
  private Memory memory = (_, _, _, _) -> 0;
  private @Nullable RuntimeThreads threads;
  private long thread;

  public ThreadCopier(StackSnapshot snapshot) {
    this(snapshot, USUAL_STACK);
  }

  /** For a caller of {@link #tryCopy}, which grows the snapshot by itself. */
  public ThreadCopier(StackSnapshot snapshot, int firstCapacity) {
    this.snapshot = snapshot;
    snapshot.prepareStack(0, firstCapacity);
    snapshot.saved().reserve(USUAL_SAVED_DATA);
  }

  /**
   * Says which thread comes next.
   *
   * @param thread as {@link RuntimeThreads#find} gives it
   */
  public void prepare(Memory memory, @Nullable RuntimeThreads threads, long thread) {
    this.memory = memory;
    this.threads = thread == 0 ? null : threads;
    this.thread = thread;
  }

  /** Copies the stack, and grows the snapshot if that is necessary. */
  @Override
  public void run() {
    for (int wanted; (wanted = tryCopy(0, MAX_UNKNOWN_STACK)) > 0; ) {
      snapshot.prepareStack(0, wanted);
    }
  }

  /**
   * Copies the stack without growing the snapshot.
   *
   * @param stackEnd the first address past the stack, for a thread that its runtime does not know;
   *     0 if it is unknown
   * @param unknownLimit the most that is copied of a stack whose end is unknown
   * @return 0, or the capacity that the snapshot needs for the next attempt
   */
  public int tryCopy(long stackEnd, int unknownLimit) {
    snapshot.identify(snapshot.pid(), snapshot.tid(), System.nanoTime());
    snapshot.saved().clear();
    snapshot.landmark().clear();
    if (threads != null) {
      threads.fillInCall(thread, snapshot.registers());
    }
    long sp = snapshot.registers().sp();
    long end = threads == null ? stackEnd : threads.stackEnd(thread, sp);
    int wanted = end == 0 ? copyToUnreadable(sp, unknownLimit) : copyUpTo(sp, end);
    if (wanted == 0 && threads != null) {
      threads.complete(thread, snapshot);
    }
    return wanted;
  }

  /**
   * Copies a thread that waits in the kernel, without waking it. Returns whether it stayed there,
   * so that the copy is valid.
   *
   * @param task has read the clocks, and then found the thread waiting
   * @param copy runs once the registers are filled in
   */
  public static boolean copyWaiting(
      TaskReader task, Architecture cpu, Registers registers, Runnable copy) {
    long runs = task.runs();
    long sp = task.sp();
    long pc = task.pc();
    registers.reset(cpu);
    registers.setPc(pc);
    registers.setSp(sp);
    copy.run();
    // Where the kernel counts no runs, a wait at the same place is the only evidence.
    return runs != 0
        ? task.readClocks() && task.runs() == runs
        : task.readWaiting() && task.sp() == sp && task.pc() == pc;
  }

  private int copyUpTo(long sp, long end) {
    int length = (int) Math.min(end - sp, MAX_STACK);
    if (length > snapshot.stackCapacity()) {
      return length;
    }
    // After a stack overflow, sp points into guard pages, which cannot be read.
    long start = sp;
    do {
      copy(start, (int) Math.min(end - start, length));
      start = (start & -PAGE_SIZE) + PAGE_SIZE;
    } while (snapshot.stackLength() == 0 && start < Math.min(end, sp + MAX_GUARD));
    return 0;
  }

  private int copyToUnreadable(long sp, int limit) {
    int room = Math.min(limit, snapshot.stackCapacity());
    return copy(sp, room) == room && room < limit ? Math.min(limit, GROWTH * room) : 0;
  }

  private int copy(long start, int length) {
    int copied = memory.read(start, snapshot.prepareStack(start, length), 0, length);
    snapshot.prepareStack(start, copied);
    return copied;
  }
}
