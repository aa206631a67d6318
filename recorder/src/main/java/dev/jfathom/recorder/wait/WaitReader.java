package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.sys.SyscallNames;
import dev.jfathom.process.inspect.ThreadCopier;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.OpenRuntime;
import dev.jfathom.recorder.collect.Stacks;
import dev.jfathom.recorder.wait.Doing.Other;
import dev.jfathom.recorder.wait.Doing.Runs;
import dev.jfathom.recorder.wait.Doing.Waiting;
import org.jspecify.annotations.Nullable;

/** Tells what a thread of one process is doing, and if it waits, where. */
final class WaitReader {
  /** Ends the stack of a thread whose wait has no native frames, since it is not asleep. */
  private static final String RUNNABLE = "[runnable]";

  /** A wait may last for hours, so a stack that was marked stale is read again up to this often. */
  private static final int MAX_STALE_POLLS = 8;

  private final ProcessFiles files;
  private final Collector collector;
  private final Stacks stacks;
  private final Memory memory;
  private final boolean locksOnly;
  private final long intervalNanos;
  private final StackSnapshot snapshot = new StackSnapshot();
  private final ThreadCopier copier;
  private final Runnable copyWithName = this::copyWithName;
  private final RunnableWaits runnableWaits;
  private final @Nullable BriefRuns briefRuns;
  private @Nullable RuntimeThreads threads;
  private @Nullable KeptThread named;
  private boolean mayListAgain;

  WaitReader(int pid, Collector collector, Event event, @Nullable BriefRuns briefRuns) {
    files = new ProcessFiles(pid);
    this.collector = collector;
    stacks = collector.stacks();
    locksOnly = event.kind() == Event.Kind.LOCK;
    memory = new ProcessMemory(pid);
    copier = new ThreadCopier(snapshot);
    runnableWaits = new RunnableWaits(memory, copyWithName, snapshot);
    this.briefRuns = briefRuns;
    intervalNanos = event.interval();
  }

  /** Returns whether a new runtime has been opened, so that earlier results are out of date. */
  boolean beginPoll() {
    RuntimeThreads before = threads;
    OpenRuntime runtime = collector.targets().get(files.pid()).runtime();
    threads = runtime == null ? null : runtime.threads();
    mayListAgain = true;
    return threads != null && !threads.equals(before);
  }

  boolean hasRuntime() {
    return threads != null;
  }

  /** Checks for a notification, which makes a thread contend for the monitor without waking it. */
  boolean wasNotified(WaitThread thread) {
    if (threads == null
        || thread.awaitedMonitor == 0
        || !threads.locks().isOwned(thread.awaitedMonitor)) {
      return false;
    }
    threads.observe(thread.managedThread);
    return threads.status() == Status.BLOCKED;
  }

  /** Call after the thread's clocks have been read in this poll. */
  Doing read(WaitThread thread) {
    thread.isCorrection = thread.isInDoubt && !thread.hasRun();
    thread.awaitedMonitor = 0;
    boolean isAsleep = thread.task.readWaiting();
    if (!isAsleep && !thread.task.isRunning()) {
      thread.setUnsettled(false);
      return Other.NOTHING_THAT_COUNTS;
    }
    thread.managedThread = managedThread(thread);
    RuntimeThreads known = thread.managedThread == 0 ? null : threads;
    copier.prepare(memory, known, thread.managedThread);
    snapshot.identify(thread.pid, thread.tid, 0);
    long epoch = known == null ? 0 : known.heapEpoch();
    Doing doing = isAsleep ? asleep(thread, known, epoch) : runnable(thread, known, epoch);
    thread.foundAs = named;

    boolean isStale = doing instanceof Waiting && collector.lastWasStale();
    thread.stalePolls = isStale ? thread.stalePolls + 1 : 0;
    // The thread's state and its lock are read from objects that a collection moves.
    thread.isInDoubt =
        isAsleep
            && ((isStale && thread.stalePolls < MAX_STALE_POLLS)
                || (known != null && !heapIsUnchanged(known, epoch)));
    // A thread that has been woken, or is on a CPU, can change before its clocks do.
    thread.setUnsettled(
        !isAsleep
            || thread.task.runs() != thread.runs()
            || doing == Other.RUNNING
            || thread.isInDoubt);
    return doing;
  }

  private Doing asleep(WaitThread thread, @Nullable RuntimeThreads known, long epoch) {
    thread.lastWaitedNanos = System.nanoTime();
    if (locksOnly && (known == null || !contends(known, thread))) {
      noteAwaitedMonitor(thread, known);
      return Other.NOTHING_THAT_COUNTS;
    }
    Architecture cpu = architecture();
    // The clocks may date from the start of the poll. A failed copy has read them again.
    if (!copyWaiting(thread, cpu) && !(thread.task.readWaiting() && copyWaiting(thread, cpu))) {
      return runnable(thread, known, epoch);
    }
    noteAwaitedMonitor(thread, known);
    return locksOnly && known != null ? contention(known, epoch) : anyWait(thread.task, known);
  }

  private boolean copyWaiting(WaitThread thread, Architecture cpu) {
    return ThreadCopier.copyWaiting(thread.task, cpu, snapshot.registers(), copyWithName);
  }

  private static void noteAwaitedMonitor(WaitThread thread, @Nullable RuntimeThreads known) {
    if (known != null && known.status() != Status.BLOCKED) {
      thread.awaitedMonitor = known.locks().awaitedMonitor();
    }
  }

  /** A thread waits for a lock until it has it, also while it spins or is queued for a CPU. */
  private Doing runnable(WaitThread thread, @Nullable RuntimeThreads known, long epoch) {
    if (known != null && known.spOfWait(thread.managedThread) != 0) {
      thread.lastWaitedNanos = System.nanoTime();
      boolean isWanted =
          contends(known, thread) || (!locksOnly && BriefRuns.queuesOnWaking(thread));
      if (isWanted && runnableWaits.copy(known, thread.managedThread, architecture())) {
        return locksOnly ? contention(known, epoch) : runnableWait(known);
      }
    }
    if (briefRuns == null) {
      return Other.RUNNING;
    }
    boolean isMissed = BriefRuns.isMissed(thread, intervalNanos);
    boolean isWanted =
        isMissed
            || (BriefRuns.queuesOnWaking(thread)
                && (known == null || !known.runsManagedCode(thread.managedThread)));
    if (!isWanted || !briefRuns.copy(thread, isMissed, snapshot.registers(), copier)) {
      return Other.RUNNING;
    }
    named = collector.threadThen(snapshot);
    return new Runs(walk(), true);
  }

  /**
   * Reads the name too, so that the later check that the thread has not run covers stack and name.
   */
  private void copyWithName() {
    copier.run();
    named = collector.threadNow(snapshot.pid(), snapshot.tid());
  }

  private Doing runnableWait(RuntimeThreads known) {
    LockWait wait = known.locks().contention();
    KeptStack stack = stacks.push(walk(), FrameKind.MARKER, RUNNABLE);
    return wait == null ? new Runs(stack, false) : new Waiting(stack, stateOf(wait));
  }

  private Doing anyWait(TaskReader task, @Nullable RuntimeThreads known) {
    Status status = known == null ? null : known.status();
    KeptStack stack = walk();
    if (task.systemCall() != TaskReader.NO_SYSTEM_CALL) {
      String name = SyscallNames.of(snapshot.registers().architecture(), task.systemCall());
      stack = stacks.push(stack, FrameKind.KERNEL, name);
    }
    boolean isParked = status == Status.PARKED || status == Status.PARKED_TIMED;
    ThreadState otherwise = isParked ? ThreadState.PARKED : ThreadState.SLEEPING;
    return new Waiting(stack, status == Status.BLOCKED ? ThreadState.BLOCKED : otherwise);
  }

  private Doing contention(RuntimeThreads known, long epoch) {
    LockWait wait = known.locks().contention();
    if (wait == null) {
      return Other.NOTHING_THAT_COUNTS;
    }
    boolean isNamed = wait.lock().isAvailable() && heapIsUnchanged(known, epoch);
    KeptStack stack = stacks.upToManaged(walk());
    return new Waiting(
        isNamed ? stacks.push(stack, FrameKind.CLASS, wait.lock().type()) : stack, stateOf(wait));
  }

  private static boolean contends(RuntimeThreads known, WaitThread thread) {
    known.observe(thread.managedThread);
    return known.locks().contention() != null;
  }

  private static ThreadState stateOf(LockWait wait) {
    return wait.kind() == LockWait.Kind.PARK ? ThreadState.PARKED : ThreadState.BLOCKED;
  }

  private static boolean heapIsUnchanged(RuntimeThreads known, long epoch) {
    return epoch >= 0 && known.heapEpoch() == epoch;
  }

  private KeptStack walk() {
    collector.targets().advanced();
    return collector.walk(snapshot);
  }

  private Architecture architecture() {
    return collector.targets().get(files.pid()).architecture();
  }

  /**
   * Finds the runtime's structure for a thread; 0 if none. Some threads, such as the garbage
   * collector's, never have one, so misses cause the list to be read again less and less often.
   */
  private long managedThread(WaitThread thread) {
    if (threads == null) {
      return 0;
    }
    if (thread.innerId == 0) {
      thread.innerId = files.innerThreadId(thread.tid);
    }
    long found = threads.find(thread.innerId);
    if (found == 0 && mayListAgain && Integer.bitCount(thread.misses++) <= 1) {
      mayListAgain = false;
      threads.listAgain();
      found = threads.find(thread.innerId);
    }
    return found;
  }
}
