package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.capture.SampleSink;
import dev.jfathom.recorder.news.NewsOnly;
import dev.jfathom.recorder.perf.Backlog;
import dev.jfathom.recorder.perf.BufferedEngine;
import dev.jfathom.recorder.perf.PerfEngine;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.stop.MixedEngine;
import dev.jfathom.recorder.stop.StopEngine;
import java.time.Duration;

/** Opens the engine that the options ask for. */
public final class Engines {
  /** Stands for the pid of a command that is yet to be launched. */
  static final int LAUNCH = 0;

  private final int pid;
  private final Duration interval;
  private final HeldSampleSink sink;

  private Engines(int pid, Duration interval, HeldSampleSink sink) {
    this.pid = pid;
    this.interval = interval;
    this.sink = sink;
  }

  public static Engine attach(int pid, RecordingOptions options, HeldSampleSink sink) {
    return options
        .cpuInterval()
        .map(interval -> new Engines(pid, interval, sink).open(options.engine()))
        .orElseGet(() -> new NewsOnly(pid, sink));
  }

  static Engine forLaunch(RecordingOptions options, HeldSampleSink sink) {
    return attach(LAUNCH, options, sink);
  }

  private Engine open(EngineChoice choice) {
    return switch (choice) {
      case AUTO -> auto();
      case PERF -> perf(PerfEngine.clockFor(interval), sink);
      case STOP -> stop(/* reason= */ "");
    };
  }

  private Engine auto() {
    try {
      EventSource clock = PerfEngine.clockFor(interval);
      Duration period = Duration.ofNanos(clock.periodNanos());
      return new MixedEngine(pid == LAUNCH, period, sink, merger -> perf(clock, merger));
    } catch (SetupException denied) {
      try {
        return stop(String.valueOf(denied.getMessage()));
      } catch (SetupException alsoDenied) {
        throw new SetupException(denied.getMessage() + "; and " + alsoDenied.getMessage(), denied);
      }
    }
  }

  private Engine perf(EventSource clock, SampleSink receiver) {
    Backlog backlog = new Backlog();
    Engine perf =
        pid == LAUNCH
            ? PerfEngine.forLaunch(clock, Budget.available(), backlog)
            : PerfEngine.attach(pid, clock, Budget.available(), backlog);
    return new BufferedEngine(perf, backlog, receiver);
  }

  private Engine stop(String reason) {
    StopEngine engine = new StopEngine(interval, sink, reason);
    if (pid != LAUNCH) {
      engine.attach(pid);
    }
    return engine;
  }
}
