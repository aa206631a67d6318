package dev.jfathom.recorder;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.perf.PerfSource;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.proc.ProcSource;
import dev.jfathom.recorder.source.Lane;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.Source;
import dev.jfathom.recorder.source.SuspendHooks;
import dev.jfathom.recorder.suspend.Handover;
import dev.jfathom.recorder.suspend.SuspendSource;
import dev.jfathom.recorder.wait.WaitSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The sources of CPU samples and of the events of processes, which users know as the engine:
 *
 * <pre>
 * engine   samples                events
 * auto     perf, and suspension   perf
 * bpf      perf                   perf
 * perf     perf                   perf
 * stop     suspension             /proc
 * none                            /proc
 * </pre>
 */
final class CpuSources implements WaitSource.SampleRequests {
  /**
   * The longest wait between drains while new threads are expected, since a thread can be moved
   * from perf to suspension only at a drain.
   */
  private static final long PROMPT_NANOS = 1_000_000;

  private final SampleQueue queue;
  private final SampleSink sink;
  private final SuspendHooks hooks;
  private final Copiers copiers;
  private final int pid;
  private final List<Source> sources = new ArrayList<>();
  private long periodNanos = Long.MAX_VALUE;
  private @Nullable PerfSource perf;
  private @Nullable SuspendSource suspensions;
  private @Nullable ProcSource proc;
  private @Nullable Handover handover;

  /**
   * Opens what the options ask for.
   *
   * @param pid of a running process, or {@link Sources#LAUNCH}
   * @throws SetupException if those sources are not available
   */
  CpuSources(
      int pid,
      RecordingOptions options,
      SampleQueue queue,
      SampleSink sink,
      SuspendHooks hooks,
      Copiers copiers) {
    this.copiers = copiers;
    this.pid = pid;
    this.queue = queue;
    this.sink = sink;
    this.hooks = hooks;
    Duration interval = options.cpuInterval().orElse(null);
    if (interval == null) {
      openProc();
      return;
    }
    switch (options.engine()) {
      case AUTO -> openAuto(interval);
      case NEVER_SUSPEND, BPF, PERF -> openPerf(interval);
      case STOP -> openStop(interval, /* reason= */ "");
    }
  }

  List<Source> sources() {
    return sources;
  }

  /** Present if perf and suspension share the threads. */
  Optional<Handover> handover() {
    return Optional.ofNullable(handover);
  }

  /**
   * The engine's name. It is never empty, since an empty name marks a profile of another profiler.
   */
  String name() {
    if (perf == null) {
      return suspensions == null ? "none" : "stop";
    }
    return (perf.usesBpf() ? "bpf" : "perf") + (hasSuspended() ? " and stop" : "");
  }

  /** The CPU time that one sample represents. */
  long periodNanos() {
    return periodNanos;
  }

  /** Whether the exit of each thread is reported. */
  boolean reportsExits() {
    return perf != null || suspensions != null;
  }

  /** The target's descendants that are being sampled and have not exited. */
  int[] descendants() {
    return perf != null ? perf.descendants() : requireNonNull(proc).descendants();
  }

  /** Samples that perf took but dropped. Samples taken by suspension are never dropped. */
  long lost() {
    return perf == null ? 0 : perf.lost();
  }

  boolean usesPerf() {
    return perf != null;
  }

  @Override
  public boolean takesRequests() {
    return perf != null && perf.takesRequests();
  }

  @Override
  public void requestSample(int tid, int cpu) {
    if (perf != null) {
      perf.requestSample(tid, cpu);
    }
  }

  boolean missesKernel() {
    return perf != null && !perf.samplesKernel();
  }

  /** The likely cause of CPU time that has no samples for no known reason. */
  String likelyShortfall() {
    if (perf != null && perf.isBeyondBudget()) {
      return Shortfall.BEYOND_BUDGET;
    }
    return hasSuspended() ? Shortfall.NOT_CAUGHT : Shortfall.BETWEEN_SAMPLES;
  }

  /** Waits at most this long, and less if there is much to drain. */
  void await(long nanos) {
    if (perf == null) {
      LockSupport.parkNanos(nanos);
    } else {
      boolean isPrompt = handover != null && handover.expectsNewThreads();
      perf.await(isPrompt ? Math.min(nanos, PROMPT_NANOS) : nanos);
    }
  }

  /** Whether {@link #sleep} may be called: every CPU sample would end it. */
  boolean canSleep() {
    return perf != null && perf.usesBpf() && !hasSuspended();
  }

  /** Waits for the next sample, but at most this long. Unparking the thread also ends the wait. */
  void sleep(long nanos) {
    requireNonNull(perf).sleep(nanos);
  }

  /** The findings about the combination of sources. Each source reports its own separately. */
  List<Finding> findings() {
    return handover == null || suspensions == null || handover.samples() == 0
        ? List.of()
        : List.of(
            Finding.of(
                new Detail.SomeBySuspension(
                    handover.samples(),
                    handover.sampledThreads(),
                    suspensions.longestSuspensionNanos())));
  }

  private boolean hasSuspended() {
    return handover == null ? suspensions != null : handover.samples() > 0;
  }

  private boolean isLaunch() {
    return pid == Sources.LAUNCH;
  }

  private void openAuto(Duration interval) {
    try {
      openPerf(interval);
    } catch (SetupException denied) {
      copiers.close();
      try {
        openStop(interval, String.valueOf(denied.getMessage()));
        return;
      } catch (SetupException alsoDenied) {
        throw new SetupException(denied.getMessage() + "; and " + alsoDenied.getMessage(), denied);
      }
    }
    suspensions = add(SuspendSource.onRequest(periodNanos, queue.newLane(sink), hooks, isLaunch()));
    handover = new Handover(suspensions, isLaunch(), requireNonNull(perf).usesBpf());
  }

  private void openPerf(Duration interval) {
    EventSource clock = PerfSource.clockFor(interval, copiers.forPeriod(interval.toNanos()));
    perf = add(new PerfSource(clock, Budget.available(), queue.newLane(sink)));
    periodNanos = perf.periodNanos();
  }

  private void openStop(Duration interval, String reason) {
    periodNanos = interval.toNanos();
    // At equal times the queue delivers the older lane first, so events precede samples.
    Lane events = queue.newLane(sink);
    suspensions =
        add(SuspendSource.forAll(periodNanos, queue.newLane(sink), hooks, isLaunch(), reason));
    proc = add(new ProcSource(events, isLaunch()));
  }

  private void openProc() {
    proc = add(new ProcSource(queue.newLane(sink), isLaunch()));
  }

  private <T extends Source> T add(T source) {
    if (!isLaunch()) {
      source.attach(pid);
    }
    sources.add(source);
    return source;
  }
}
