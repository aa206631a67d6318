package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.linux.launch.ChildProcess;
import dev.jfathom.process.find.AccessWatch;
import dev.jfathom.process.find.Programs;
import dev.jfathom.process.find.Rights;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.CpuSamples;
import dev.jfathom.recorder.source.Backlog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One recording of one target. Any thread may stop it, signal its command or close it. */
public final class Recording implements AutoCloseable {
  /** The signals that can be passed on to a launched command. */
  public enum Signal {
    HUP(1),
    INT(2),
    TERM(15);

    private final int number;

    Signal(int number) {
      this.number = number;
    }
  }

  /** The length of a slice that never ends. */
  public static final Duration UNSLICED = Duration.ofNanos(Long.MAX_VALUE);

  private static final long PROGRESS_NANOS = 250_000_000;

  private final RecordedProcess process;
  private final long limitNanos;
  private final Collector collector;
  private final CpuSamples samples;
  private final Sources sources;
  private final AccessWatch accessWatch;
  private final Failures failures = new Failures();

  /**
   * Locked while the ring buffers are in use, since reading an unmapped one would crash our JVM.
   */
  private final ReentrantLock capturing = new ReentrantLock();

  private volatile boolean stopped;
  private volatile @Nullable Thread sleeping;
  private boolean finished;
  private long nextProgress;

  Recording(
      RecordedProcess process,
      RecordingOptions options,
      Collector collector,
      CpuSamples samples,
      Sources sources) {
    this.samples = samples;
    this.process = process;
    this.collector = collector;
    this.sources = sources;
    accessWatch = new AccessWatch(process.pid());
    Duration duration = options.duration();
    limitNanos = duration == null ? Long.MAX_VALUE : duration.toNanos();
  }

  /**
   * Prepares to record a running process. Sampling starts with {@link #run}.
   *
   * @throws SetupException if the process cannot be recorded
   */
  public static Recording attach(int pid, RecordingOptions options) {
    TargetCheck.check(pid);
    RecordedProcess process = new AttachedProcess(pid);
    Collector collector = null;
    try {
      collector = Collector.attach(pid, options.fullStack(), options.precise());
      CpuSamples samples = new CpuSamples(collector);
      Sources sources = Sources.open(pid, options, collector, samples);
      return new Recording(process, options, collector, samples, sources);
    } catch (RuntimeException | Error failure) {
      if (collector != null) {
        collector.close();
      }
      process.close();
      if (failure instanceof SetupException) {
        TargetCheck.checkNotGone(pid);
      }
      throw failure;
    }
  }

  /**
   * Starts a command, which is sampled from its first instruction: call {@link #run} at once.
   *
   * @throws SetupException if it cannot be run or recorded; nothing has started then
   */
  public static Recording launch(List<String> command, RecordingOptions options) {
    if (command.isEmpty()) {
      throw new SetupException("there is no command to run: give one after --");
    }
    Rights.current().checkLaunch();
    String program = Programs.nameOf(command);
    Collector collector = Collector.forLaunch(options.fullStack());
    CpuSamples samples = new CpuSamples(collector);
    Sources sources = null;
    try {
      sources = Sources.open(Sources.LAUNCH, options, collector, samples);
      RecordedProcess process =
          new LaunchedProcess(ChildProcess.start(command, sources::coverLaunch), program);
      return new Recording(process, options, collector, samples, sources);
    } catch (RuntimeException failure) {
      if (sources != null) {
        sources.close();
      }
      collector.close();
      throw failure;
    }
  }

  public int pid() {
    return process.pid();
  }

  /**
   * Records, once, until the duration ends, the target exits or {@link #stop} is called. A launched
   * command that has not exited runs on, no longer sampled. An unexpected failure also ends the
   * recording, and the profile has a finding about it.
   *
   * @param progress called on this thread once sampling has begun, and two to four times a second
   */
  public Profile run(Consumer<Progress> progress) {
    return run(progress, UNSLICED, _ -> {});
  }

  /**
   * Records as {@link #run(Consumer)} does, but hands the samples over in slices and forgets them.
   * Each slice is a profile of its own, with every series, that any thread may use. Together they
   * have no gap, and {@link ProfileBuilder} joins them.
   *
   * @param length a slice ends at each multiple of this since the start
   * @param slices gets all but the last, on this thread; new samples are queued while it runs
   * @return the last slice
   */
  public Profile run(Consumer<Progress> progress, Duration length, Consumer<Profile> slices) {
    return run(progress, length, length, slices);
  }

  /**
   * Records in slices like the overload above, with an extra cut after {@code first} if that is
   * shorter than {@code length}.
   */
  public Profile run(
      Consumer<Progress> progress, Duration first, Duration length, Consumer<Profile> slices) {
    capturing.lock();
    try {
      if (finished) {
        throw new IllegalStateException("the recording has already run or been closed");
      }
      Profile last = capture(progress, first.toNanos(), length.toNanos(), slices);
      boolean exited = failures.resultOf(process::hasExited).orElse(false);
      finish();
      RecordingInfo info = last.info().withEnd(exited ? Extent.End.EXIT : Extent.End.STOP);
      return last.withInfo(failures.finding().map(info::withFirstFinding).orElse(info));
    } finally {
      finish();
      capturing.unlock();
    }
  }

  /** Makes {@link #run} return soon. */
  public void stop() {
    stopped = true;
    LockSupport.unpark(sleeping);
  }

  /** Signals the launched command, unless it has ended. */
  public void signal(Signal signal) {
    child().signal(signal.number);
  }

  /**
   * Waits for the launched command, after {@link #run}, and returns its exit status or 128 plus the
   * fatal signal.
   */
  public int awaitExit() {
    return child().awaitExit();
  }

  /** Ends the recording. A launched command runs on. */
  @Override
  public void close() {
    stop();
    if (capturing.isHeldByCurrentThread()) {
      return;
    }
    capturing.lock();
    try {
      finish();
    } finally {
      capturing.unlock();
    }
  }

  private Profile capture(
      Consumer<Progress> progress, long firstNanos, long sliceNanos, Consumer<Profile> slices) {
    sources.prepare(pid());
    long start = process.begin();
    sources.start(start);
    collector.begin(start);
    Slicer slicer = new Slicer(process, sources, collector, samples, accessWatch, start);
    SliceDelivery delivery =
        new SliceDelivery(slicer, process, sources, collector, failures, start);
    LongConsumer cut = elapsed -> delivery.cutWhileRunning(elapsed, slices);
    failures.attempt(() -> drainUntilDone(start, slicer, progress, firstNanos, sliceNanos, cut));
    sources.stopEach(failures);
    return delivery.cutLast(System.nanoTime() - start);
  }

  private void drainUntilDone(
      long start,
      Slicer slicer,
      Consumer<Progress> progress,
      long firstNanos,
      long sliceNanos,
      LongConsumer cut) {
    long nextCut = Math.min(firstNanos, sliceNanos);
    Pace pace = new Pace(process instanceof LaunchedProcess);
    while (true) {
      sources.drain();
      boolean urgent = collector.poll();
      long elapsed = System.nanoTime() - start;
      pace.drained(elapsed, urgent, collector.totals());
      if (stopped || elapsed >= limitNanos || process.hasExited()) {
        return;
      }
      accessWatch.check();
      accessWatch.checkDescendants(collector.targets().takeDeparted());
      int[] descendants = sources.cpu().descendants();
      accessWatch.checkDescendants(descendants);
      slicer.watchClocks(descendants);
      if (elapsed >= nextCut) {
        nextCut = (elapsed / sliceNanos + 1) * sliceNanos;
        cut.accept(elapsed);
      }
      long due = start + Math.min(Math.min(limitNanos, nextCut), elapsed + Pace.IDLE_NANOS);
      do {
        report(progress, System.nanoTime() - start);
      } while (!awaitDrain(pace, start + elapsed, due));
    }
  }

  private void report(Consumer<Progress> progress, long elapsed) {
    if (elapsed >= nextProgress) {
      nextProgress = elapsed + PROGRESS_NANOS;
      progress.accept(
          new Progress(
              Duration.ofNanos(elapsed),
              samples.count() + sources.samples(),
              sources.lost(),
              sources.obstacles()));
    }
  }

  /**
   * Waits for one step, and returns whether a drain is due. Checking the backlog costs far less
   * than a drain.
   */
  private boolean awaitDrain(Pace pace, long drainedNanos, long dueNanos) {
    long now = System.nanoTime();
    if (pace.allowsSleep(now - drainedNanos)
        && sources.cpu().canSleep()
        && sources.backlog() == Backlog.NOTHING) {
      sleeping = Thread.currentThread();
      if (!stopped) {
        sources.cpu().sleep(Math.min(Pace.SLEEP_NANOS, dueNanos - now));
      }
      sleeping = null;
    } else {
      sources.await(Math.min(pace.stepNanos(), dueNanos - now));
    }
    now = System.nanoTime();
    return stopped
        || now - dueNanos >= 0
        || now - drainedNanos >= pace.patienceNanos(sources.backlog());
  }

  private void finish() {
    if (!finished) {
      finished = true;
      failures.attempt(sources::close);
      failures.attempt(collector::close);
      failures.attempt(process::close);
    }
  }

  private ChildProcess child() {
    if (process instanceof LaunchedProcess launched) {
      return launched.child();
    }
    throw new IllegalStateException("the target was attached to, not launched");
  }
}
