package dev.jfathom.process.inspect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.Stat;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.process.Suspender;
import dev.jfathom.process.find.Programs;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.process.unwind.ProcessImages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Another process. A waiting thread is copied without suspending it, since that would wake it. A
 * running thread is suspended with ptrace during the copy.
 */
public final class LiveProcess implements ThreadSource {
  /**
   * The most attempts to copy a thread. It is high, since most attempts miss a thread that switches
   * between waiting and running in microseconds.
   */
  private static final int ATTEMPTS = 100;

  private static final Duration PAUSE = Duration.ofNanos(200_000);

  private final ProcessFiles files;
  private final ProcessMemory memory;
  private final Architecture architecture;
  private final String program;
  private final long startNanos;
  private final boolean hasOwnIds;
  private final boolean isOurChild;
  private final Suspender suspender = new Suspender();

  /**
   * The thread that makes all ptrace calls. {@link Suspender} needs one thread that has no
   * children.
   */
  private final ExecutorService tracing =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("jfathom-suspend").daemon().factory());

  private boolean isWarmedUp;

  /**
   * Touches no thread yet.
   *
   * @throws SetupException if there is no such process, or it may not be read
   */
  public LiveProcess(int pid) {
    TargetCheck.check(pid);
    TargetCheck.checkWaits(pid);
    files = new ProcessFiles(pid);
    memory = new ProcessMemory(pid);
    architecture = files.architecture();
    program = Programs.nameOf(pid);
    startNanos = startNanos();
    hasOwnIds = files.innerThreadId(pid) != pid;
    isOurChild = files.isOurChild();
  }

  @Override
  public int pid() {
    return files.pid();
  }

  @Override
  public String program() {
    return program;
  }

  @Override
  public Architecture architecture() {
    return architecture;
  }

  @Override
  public Memory memory() {
    return memory;
  }

  @Override
  public ImageSource images() {
    return new ProcessImages(files);
  }

  /** Empty once the process has exited, even if its pid has been reused. */
  @Override
  public List<OsThread> threads() {
    List<OsThread> threads = new ArrayList<>();
    for (int tid : startNanos() == startNanos ? files.threads() : new int[0]) {
      int innerId = hasOwnIds ? files.innerThreadId(tid) : tid;
      files.comm(tid).ifPresent(name -> threads.add(new OsThread(tid, innerId, name)));
    }
    return threads;
  }

  @Override
  public Capture capture(OsThread thread, Registers registers, Runnable copy) {
    try (TaskReader task = new TaskReader(pid(), thread.tid())) {
      Capture outcome = Capture.UNSAFE;
      int failures = 0;
      while (failures < ATTEMPTS && !outcome.succeeded() && outcome != Capture.EXITED) {
        if (outcome == Capture.UNSUPPORTED) {
          // The thread may be about to wait, and then needs no suspension.
          LockSupport.parkNanos(PAUSE.toNanos());
        }
        long runs = task.runs();
        outcome = attempt(thread.tid(), task, registers, copy);
        // A thread that may have just been woken cannot be suspended until it has run. While it
        // waits for a CPU, pause and do not count the attempt as a failure.
        boolean isQueued =
            outcome == Capture.UNSAFE && runs != 0 && task.runs() == runs && task.readRunnable();
        failures += isQueued ? 0 : 1;
        if (isQueued) {
          LockSupport.parkNanos(PAUSE.toNanos());
        }
      }
      return outcome;
    }
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public long activity(OsThread thread) {
    try (TaskReader task = new TaskReader(pid(), thread.tid())) {
      return task.readClocks() ? task.runs() : 0;
    }
  }

  @Override
  public Optional<Duration> cpuTime(OsThread thread) {
    try (TaskReader task = new TaskReader(pid(), thread.tid())) {
      return task.readClocks() ? Optional.of(Duration.ofNanos(task.cpuNanos())) : Optional.empty();
    }
  }

  @Override
  public Duration longestSuspension() {
    return Duration.ofNanos(suspender.longestSuspensionNanos());
  }

  @Override
  public void runtimeIsUnreadable(SetupException failure) {
    TargetCheck.checkNotGone(pid());
    throw failure;
  }

  @Override
  public List<String> warnings() {
    if (startNanos() != startNanos || files.stat().map(Stat::hasExited).orElse(true)) {
      return List.of("The process exited while it was being read.");
    }
    return isStopped(pid()) ? List.of("The process is stopped, and stays so.") : List.of();
  }

  @Override
  public void close() {
    tracing.shutdown();
  }

  private Capture attempt(int tid, TaskReader task, Registers registers, Runnable copy) {
    task.readClocks();
    if (task.readWaiting()) {
      // Only ptrace shows all registers of a thread that a signal stopped in its own code.
      boolean inOwnCode = task.systemCall() == TaskReader.NO_SYSTEM_CALL;
      if (inOwnCode && isStopped(tid) && suspend(tid, task, registers, copy).succeeded()) {
        return Capture.STOPPED;
      }
      return ThreadCopier.copyWaiting(task, architecture, registers, copy)
          ? Capture.WAITING
          : Capture.UNSAFE;
    }
    if (files.stat(tid).map(Stat::isZombie).orElse(true)) {
      return Capture.EXITED;
    }
    return suspend(tid, task, registers, copy);
  }

  private Capture suspend(int tid, TaskReader task, Registers registers, Runnable copy) {
    if (isOurChild && tid == pid()) {
      // The JDK's reaper would take its stop for an exit.
      return Capture.UNSUPPORTED;
    }
    boolean isStopped = isStopped(tid);
    Runnable whileSuspended =
        () -> {
          suspender.copyRegisters(registers);
          copy.run();
        };
    return CompletableFuture.supplyAsync(
            () -> {
              warmUp(registers, whileSuspended);
              return suspendNow(task, () -> isStopped || task.readRunnable(), whileSuspended);
            },
            tracing)
        .join();
  }

  /**
   * Runs the copy once beforehand, so that the suspended thread does not wait for code or data to
   * load.
   */
  private void warmUp(Registers registers, Runnable whileSuspended) {
    if (!isWarmedUp) {
      isWarmedUp = true;
      suspender.warmUp(registers);
    }
    whileSuspended.run();
  }

  private Capture suspendNow(TaskReader task, BooleanSupplier isRunning, Runnable whileSuspended) {
    return switch (suspender.suspend(task, isRunning, whileSuspended)) {
      case SUSPENDED -> Capture.RUNNING;
      case UNWANTED -> Capture.UNSAFE;
      case GONE -> Capture.EXITED;
      case REFUSED -> Capture.UNSUPPORTED;
    };
  }

  private boolean isStopped(int tid) {
    return files.stat(tid).map(Stat::isStopped).orElse(false);
  }

  private long startNanos() {
    return files.stat().map(Stat::startNanos).orElse(-1L);
  }
}
