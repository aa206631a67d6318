package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.dump.JavaThread.Status;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.VmThreads;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.sys.SyscallNames;
import dev.jfathom.process.inspect.ThreadCopier;
import dev.jfathom.process.inspect.WaitingThread;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.SeriesWriter;
import org.jspecify.annotations.Nullable;

/** Tells what a thread of one process is doing, and if it waits, where. */
final class WaitReader {
  /** What a thread was found doing. */
  sealed interface Doing {}

  record Waiting(KeptStack stack, ThreadState state) implements Doing {}

  /** Runnable at a known place. Unless it computes, it has been woken there and needs a CPU. */
  record Runs(KeptStack stack, boolean computes) implements Doing {}

  enum Other implements Doing {
    RUNNING,
    /** A wait that the event leaves out, or the thread's exit. */
    NOTHING_THAT_COUNTS
  }

  /** Ends the stack of a thread whose wait has no native frames, since it is not asleep. */
  private static final String RUNNABLE = "[runnable]";

  /** A wait may last for hours, so a stack that an unloading put in doubt is read again. */
  private static final int MAX_STALE_LOOKS = 8;

  private final ProcessFiles files;
  private final SeriesWriter writer;
  private final boolean locksOnly;
  private final StackSnapshot snapshot = new StackSnapshot();
  private final ThreadCopier copier;
  private final Runnable copyWithName = this::copyWithName;
  private final RunnableWaits runnableWaits;
  private final @Nullable BriefRuns briefRuns;
  private @Nullable VmThreads vm;
  private @Nullable KeptThread named;
  private boolean mayListAgain;

  WaitReader(int pid, SeriesWriter writer, boolean mayHold) {
    files = new ProcessFiles(pid);
    this.writer = writer;
    locksOnly = writer.event().kind() == Event.Kind.LOCK;
    ProcessMemory memory = new ProcessMemory(pid);
    copier = new ThreadCopier(memory, snapshot);
    runnableWaits = new RunnableWaits(memory, copyWithName, snapshot);
    briefRuns =
        mayHold ? new BriefRuns(files, writer.event().interval(), snapshot.registers()) : null;
  }

  @Nullable BriefRuns briefRuns() {
    return briefRuns;
  }

  /** Returns whether a JVM has come or gone, so that earlier findings are out of date. */
  boolean beginLook() {
    VmThreads before = vm;
    vm = writer.vmThreadsOf(files.pid());
    mayListAgain = true;
    return vm != null && !vm.equals(before);
  }

  boolean hasJvm() {
    return vm != null;
  }

  /** A notification makes a thread wait for the monitor, without waking it. */
  boolean wasNotified(PolledThread thread) {
    return vm != null
        && thread.awaitedMonitor != 0
        && vm.isOwned(thread.awaitedMonitor)
        && vm.glanceAt(thread.javaThread).status() == Status.BLOCKED;
  }

  /** The thread's gauge has just read its clocks. */
  Doing read(PolledThread thread) {
    thread.isCorrection = thread.isInDoubt && !thread.hasRun;
    thread.awaitedMonitor = 0;
    boolean isAsleep = thread.gauge.readWaiting();
    if (!isAsleep && !thread.gauge.isRunning()) {
      thread.isUnsettled = false;
      return Other.NOTHING_THAT_COUNTS;
    }
    thread.javaThread = javaThread(thread);
    VmThreads known = thread.javaThread == 0 ? null : vm;
    copier.prepare(known, thread.javaThread);
    snapshot.identify(thread.pid, thread.tid, 0);
    long epoch = known == null ? 0 : known.heapEpoch();
    Doing doing = isAsleep ? asleep(thread, known, epoch) : runnable(thread, known, epoch);
    thread.foundAs = named;

    boolean isStale = doing instanceof Waiting && writer.lastWasStale();
    thread.staleLooks = isStale ? thread.staleLooks + 1 : 0;
    // The thread's state and its lock are read from objects that a collection moves.
    thread.isInDoubt =
        isAsleep
            && ((isStale && thread.staleLooks < MAX_STALE_LOOKS)
                || (known != null && !heapKeptStill(known, epoch)));
    // A thread that has been woken, or is on a CPU, can change before its clocks do.
    thread.isUnsettled =
        !isAsleep
            || thread.gauge.runs() != thread.runs
            || doing == Other.RUNNING
            || thread.isInDoubt;
    return doing;
  }

  private Doing asleep(PolledThread thread, @Nullable VmThreads known, long epoch) {
    thread.lastWaitedNanos = System.nanoTime();
    if (locksOnly && (known == null || !contends(known, thread))) {
      noteAwaitedMonitor(thread, known);
      return Other.NOTHING_THAT_COUNTS;
    }
    Architecture cpu = writer.architectureOf(thread.pid);
    if (!WaitingThread.copy(thread.gauge, cpu, snapshot.registers(), copyWithName)) {
      return runnable(thread, known, epoch);
    }
    noteAwaitedMonitor(thread, known);
    return locksOnly && known != null ? contention(known, epoch) : anyWait(thread.gauge, known);
  }

  private static void noteAwaitedMonitor(PolledThread thread, @Nullable VmThreads known) {
    if (known != null && known.states().status() != Status.BLOCKED) {
      thread.awaitedMonitor = known.awaitedMonitor();
    }
  }

  /** A thread waits for a lock until it has it, also while it spins or is queued for a CPU. */
  private Doing runnable(PolledThread thread, @Nullable VmThreads known, long epoch) {
    if (known != null && known.spOfWait(thread.javaThread) != 0) {
      thread.lastWaitedNanos = System.nanoTime();
      boolean isWanted =
          contends(known, thread) || (!locksOnly && BriefRuns.queuesOnWaking(thread));
      if (isWanted
          && runnableWaits.copy(known, thread.javaThread, writer.architectureOf(thread.pid))) {
        return locksOnly ? contention(known, epoch) : runnableWait(known);
      }
    }
    boolean isHeld =
        briefRuns != null
            && briefRuns.wants(thread, known == null || !known.runsJavaCode(thread.javaThread))
            && briefRuns.copy(thread, snapshot.registers(), copier);
    if (!isHeld) {
      return Other.RUNNING;
    }
    named = writer.threadThen(snapshot);
    return new Runs(walk(), true);
  }

  /** The name is read before the check that the thread has kept still, so that it covers both. */
  private void copyWithName() {
    copier.run();
    named = writer.threadNow(snapshot.pid(), snapshot.tid());
  }

  private Doing runnableWait(VmThreads known) {
    LockWait wait = known.contention();
    KeptStack stack = writer.push(walk(), FrameKind.MARKER, RUNNABLE);
    return wait == null ? new Runs(stack, false) : new Waiting(stack, stateOf(wait));
  }

  private Doing anyWait(TaskReader gauge, @Nullable VmThreads known) {
    Status status = known == null ? null : known.states().status();
    KeptStack stack = walk();
    if (gauge.systemCall() != TaskReader.NO_SYSTEM_CALL) {
      String name = SyscallNames.of(snapshot.registers().architecture(), gauge.systemCall());
      stack = writer.push(stack, FrameKind.KERNEL, name);
    }
    boolean isParked = status == Status.PARKED || status == Status.PARKED_TIMED;
    ThreadState otherwise = isParked ? ThreadState.PARKED : ThreadState.SLEEPING;
    return new Waiting(stack, status == Status.BLOCKED ? ThreadState.BLOCKED : otherwise);
  }

  private Doing contention(VmThreads known, long epoch) {
    LockWait wait = known.contention();
    if (wait == null) {
      return Other.NOTHING_THAT_COUNTS;
    }
    boolean isNamed = wait.lock().isAvailable() && heapKeptStill(known, epoch);
    KeptStack stack = writer.upToJava(walk());
    return new Waiting(
        isNamed ? writer.push(stack, FrameKind.CLASS, wait.lock().type()) : stack, stateOf(wait));
  }

  private static boolean contends(VmThreads known, PolledThread thread) {
    known.glanceAt(thread.javaThread);
    return known.contention() != null;
  }

  private static ThreadState stateOf(LockWait wait) {
    return wait.kind() == LockWait.Kind.PARK ? ThreadState.PARKED : ThreadState.BLOCKED;
  }

  private static boolean heapKeptStill(VmThreads known, long epoch) {
    return epoch >= 0 && known.heapEpoch() == epoch;
  }

  private KeptStack walk() {
    writer.batchStarted();
    return writer.walk(snapshot);
  }

  /** A thread of the collector is never found, so the list is read for it ever more rarely. */
  private long javaThread(PolledThread thread) {
    if (vm == null) {
      return 0;
    }
    if (thread.innerId == 0) {
      thread.innerId = files.innerThreadId(thread.tid);
    }
    long found = vm.find(thread.innerId);
    if (found == 0 && mayListAgain && Integer.bitCount(thread.missesInVm++) <= 1) {
      mayListAgain = false;
      vm.listAgain();
      found = vm.find(thread.innerId);
    }
    return found;
  }
}
