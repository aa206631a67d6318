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
import dev.jfathom.linux.proc.ThreadGauge;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.sys.SyscallNames;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.inspect.ThreadCopier;
import dev.jfathom.recorder.inspect.WaitingThread;
import org.jspecify.annotations.Nullable;

/** Tells what a thread of one process is doing, and if it waits, where. */
final class WaitReader {
  /** What a thread was found doing. */
  sealed interface Doing {}

  record Waiting(KeptStack stack, ThreadState state) implements Doing {}

  /** Running, and held to see where. */
  record Held(KeptStack stack) implements Doing {}

  enum Other implements Doing {
    RUNNING,
    /** A wait that the event leaves out, or the thread's exit. */
    NOTHING_THAT_COUNTS
  }

  private final ProcessFiles files;
  private final SeriesWriter writer;
  private final boolean locksOnly;
  private final StackSnapshot snapshot = new StackSnapshot();
  private final ThreadCopier copier;
  private final @Nullable BriefRuns briefRuns;
  private @Nullable VmThreads vm;
  private boolean mayListAgain;

  WaitReader(int pid, SeriesWriter writer, boolean mayHold) {
    files = new ProcessFiles(pid);
    this.writer = writer;
    locksOnly = writer.event().kind() == Event.Kind.LOCK;
    copier = new ThreadCopier(new ProcessMemory(pid), snapshot);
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

  /** The thread's gauge has just read its clocks. */
  Doing read(PolledThread thread) {
    if (!thread.gauge.readWaiting()) {

      return thread.gauge.isRunning() ? running(thread) : Other.NOTHING_THAT_COUNTS;
    }
    thread.lastWaitedNanos = System.nanoTime();
    long javaThread = javaThread(thread);
    VmThreads known = javaThread == 0 ? null : vm;
    if (locksOnly && (known == null || known.glanceAt(javaThread).contention() == null)) {
      return Other.NOTHING_THAT_COUNTS;
    }
    long epoch = locksOnly && known != null ? known.heapEpoch() : 0;
    copier.prepare(known, javaThread);
    snapshot.identify(thread.pid, thread.tid, 0);
    Architecture cpu = writer.architectureOf(thread.pid);
    if (WaitingThread.copy(thread.gauge, cpu, snapshot.registers(), copier)) {
      return locksOnly && known != null ? contention(known, epoch) : anyWait(thread.gauge, known);
    }
    return Other.RUNNING;
  }

  private Doing running(PolledThread thread) {
    if (briefRuns == null || !briefRuns.wants(thread)) {
      return Other.RUNNING;
    }
    copier.prepare(vm, javaThread(thread));
    snapshot.identify(thread.pid, thread.tid, 0);
    return briefRuns.copy(thread, snapshot.registers(), copier) ? new Held(walk()) : Other.RUNNING;
  }

  private Doing anyWait(ThreadGauge gauge, @Nullable VmThreads known) {
    Status status = known == null ? null : known.states().status();
    KeptStack stack = walk();
    if (gauge.systemCall() != ThreadGauge.NO_SYSTEM_CALL) {
      String name = SyscallNames.of(snapshot.registers().architecture(), gauge.systemCall());
      stack = writer.push(stack, FrameKind.KERNEL, name);
    }
    boolean isParked = status == Status.PARKED || status == Status.PARKED_TIMED;
    ThreadState otherwise = isParked ? ThreadState.PARKED : ThreadState.SLEEPING;
    return new Waiting(stack, status == Status.BLOCKED ? ThreadState.BLOCKED : otherwise);
  }

  private Doing contention(VmThreads known, long epoch) {
    LockWait wait = known.states().contention();
    if (wait == null) {
      return Other.NOTHING_THAT_COUNTS;
    }
    boolean isNamed = wait.lock().isAvailable() && epoch >= 0 && known.heapEpoch() == epoch;
    KeptStack stack = writer.upToJava(walk());
    return new Waiting(
        isNamed ? writer.push(stack, FrameKind.CLASS, wait.lock().type()) : stack,
        wait.kind() == LockWait.Kind.PARK ? ThreadState.PARKED : ThreadState.BLOCKED);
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
