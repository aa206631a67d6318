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
 * Another process. A thread that waits is read as it is, since a hold would wake it; one that runs
 * is held with ptrace for the time of the copy.
 */
public final class LiveProcess implements ThreadSource {
  /** A thread that waits and runs by turns of microseconds slips away from most of them. */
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

  /** See {@link Suspender} for why holds need a thread of their own. */
  private final ExecutorService tracing =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("jfathom-suspend").daemon().factory());

  private boolean rehearsed;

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

  /** None once the process has exited, also if another has its pid by now. */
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
    try (TaskReader gauge = new TaskReader(pid(), thread.tid())) {
      Capture outcome = Capture.UNSAFE;
      int failures = 0;
      while (failures < ATTEMPTS && !outcome.succeeded() && outcome != Capture.EXITED) {
        if (outcome == Capture.UNSUPPORTED) {
          // It may be about to wait, and then needs no hold.
          LockSupport.parkNanos(PAUSE.toNanos());
        }
        long runs = gauge.runs();
        outcome = attempt(thread.tid(), gauge, registers, copy);
        // A thread that may have been woken is not held before it has had a CPU.
        boolean isQueued =
            outcome == Capture.UNSAFE && runs != 0 && gauge.runs() == runs && gauge.readRunnable();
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
    try (TaskReader gauge = new TaskReader(pid(), thread.tid())) {
      return gauge.readClocks() ? gauge.runs() : 0;
    }
  }

  @Override
  public Optional<Duration> cpuTime(OsThread thread) {
    try (TaskReader gauge = new TaskReader(pid(), thread.tid())) {
      return gauge.readClocks()
          ? Optional.of(Duration.ofNanos(gauge.cpuNanos()))
          : Optional.empty();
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

  private Capture attempt(int tid, TaskReader gauge, Registers registers, Runnable copy) {
    gauge.readClocks();
    if (gauge.readWaiting()) {
      // A thread that was stopped in its own code has all its registers, but only a hold shows
      // them.
      boolean inOwnCode = gauge.systemCall() == TaskReader.NO_SYSTEM_CALL;
      if (inOwnCode && isStopped(tid) && hold(tid, gauge, registers, copy).succeeded()) {
        return Capture.STOPPED;
      }
      return ThreadCopier.copyWaiting(gauge, architecture, registers, copy)
          ? Capture.WAITING
          : Capture.UNSAFE;
    }
    if (files.stat(tid).map(Stat::isZombie).orElse(true)) {
      return Capture.EXITED;
    }
    return hold(tid, gauge, registers, copy);
  }

  private Capture hold(int tid, TaskReader gauge, Registers registers, Runnable copy) {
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
              rehearse(registers, whileSuspended);
              return holdNow(gauge, () -> isStopped || gauge.readRunnable(), whileSuspended);
            },
            tracing)
        .join();
  }

  /** What the copy needs is then loaded and at hand, so that the thread does not wait for that. */
  private void rehearse(Registers registers, Runnable whileSuspended) {
    if (!rehearsed) {
      rehearsed = true;
      suspender.rehearse(registers);
    }
    whileSuspended.run();
  }

  private Capture holdNow(TaskReader gauge, BooleanSupplier isRunning, Runnable whileSuspended) {
    return switch (suspender.suspend(gauge, isRunning, whileSuspended)) {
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
