package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.Probe;
import dev.jfathom.recorder.collect.SampleCollector;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.count.CountingProbes;
import dev.jfathom.recorder.wait.WaitProbe;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** An engine with the probes of the other events, driven as one. */
final class Probes implements Engine {
  private final Engine engine;
  private final List<Event> events;

  /** One for each event but CPU time, in the same order. */
  private final List<Probe> probes = new ArrayList<>();

  private Probes(Engine engine, List<Event> events) {
    this.events = events;
    this.engine = engine;
  }

  /**
   * Takes over the engine, and closes it on a failure.
   *
   * @param pid of a running process, or {@link Engines#LAUNCH}
   * @throws SetupException if an event cannot be had
   */
  static Probes open(Engine engine, int pid, RecordingOptions options, SampleCollector collector) {
    Probes all = new Probes(engine, options.events());
    try {
      for (Event event : options.events()) {
        try {
          all.add(event, pid, options, collector);
        } catch (SetupException obstacle) {
          throw Probe.cannotRecord(event, obstacle);
        }
      }
      return all;
    } catch (RuntimeException failure) {
      all.close();
      throw failure;
    }
  }

  private void add(Event event, int pid, RecordingOptions options, SampleCollector collector) {
    if (event.kind() == Event.Kind.CPU) {
      collector.recordCpu(event.withInterval(engine.periodNanos()));
      return;
    }
    SeriesWriter writer = collector.newSeries(event);
    probes.add(
        event.unit() == Event.Unit.NANOSECONDS
            ? new WaitProbe(writer, options.engine() != EngineChoice.PERF)
            : CountingProbes.open(writer, options.events()));
    if (pid != Engines.LAUNCH) {
      probes.getLast().attach(pid);
    }
  }

  void prepare(int pid) {
    probes.forEach(probe -> probe.prepare(pid));
  }

  void startProbes(long startNanos) {
    probes.forEach(probe -> probe.start(startNanos));
  }

  void flush() {
    probes.forEach(Probe::flush);
  }

  /** As {@link #stop}, but a part that fails does not keep the others running. */
  void stopEach(Failures failures) {
    failures.attempt(engine::stop);
    probes.forEach(probe -> failures.attempt(probe::stop));
  }

  /** The last drain and flush, in which a part that fails does not cost the others' samples. */
  void drainEach(Failures failures) {
    failures.attempt(engine::drain);
    int[] descendants = failures.resultOf(engine::descendants).orElse(new int[0]);
    probes.forEach(probe -> failures.attempt(() -> probe.drain(descendants)));
    probes.forEach(probe -> failures.attempt(probe::flush));
  }

  /** Those of the probes. */
  long samples() {
    return probes.stream().mapToLong(Probe::samples).sum();
  }

  List<String> obstacles() {
    List<String> obstacles = new ArrayList<>();
    for (Probe probe : probes) {
      obstacles.addAll(probe.obstacles());
    }
    return obstacles;
  }

  /** What the engine has lost. */
  long lostCpuSamples() {
    return engine.lost();
  }

  @Override
  public void coverLaunch(int parentTid) {
    engine.coverLaunch(parentTid);
    probes.forEach(probe -> probe.coverLaunch(parentTid));
  }

  @Override
  public void launched(int pid) {
    engine.launched(pid);
  }

  @Override
  public void start() {
    engine.start();
  }

  /** The probes get their ticks meanwhile. */
  @Override
  public void await(long nanos) {
    long start = System.nanoTime();
    while (true) {
      long now = System.nanoTime();
      long left = nanos - (now - start);
      long untilTick = tickWhatIsDue(now);
      if (left <= 0) {
        return;
      }
      long wait = Math.min(left, untilTick);
      if (wait > 0) {
        engine.await(wait);
        if (System.nanoTime() - now < wait) {
          return;
        }
      }
    }
  }

  /** Returns how long it is until the next is due; 0 if any was. */
  private long tickWhatIsDue(long now) {
    long soonest = Probe.NEVER;
    for (int i = 0; i < probes.size(); i++) {
      long dueIn = Math.max(0, probes.get(i).dueInNanos(now));
      if (dueIn == 0) {
        probes.get(i).tick();
      }
      soonest = Math.min(soonest, dueIn);
    }
    return soonest;
  }

  @Override
  public void drain() {
    engine.drain();
    if (!probes.isEmpty()) {
      int[] descendants = engine.descendants();
      probes.forEach(probe -> probe.drain(descendants));
    }
  }

  @Override
  public void stop() {
    engine.stop();
    probes.forEach(Probe::stop);
  }

  @Override
  public long lost() {
    return engine.lost() + probes.stream().mapToLong(Probe::lost).sum();
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    boolean hasCpu = false;
    Iterator<Probe> inOrder = probes.iterator();
    for (Event event : events) {
      boolean isCpu = event.kind() == Event.Kind.CPU;
      hasCpu |= isCpu;
      for (Finding finding : isCpu ? engine.findings() : inOrder.next().findings()) {
        // Among several events, a finding names its own, so that it is left out with that event.
        findings.add(events.size() > 1 ? finding.about(event.name()) : finding);
      }
    }
    if (!hasCpu) {
      findings.addAll(0, engine.findings());
    }
    return findings;
  }

  @Override
  public String name() {
    return engine.name();
  }

  @Override
  public long periodNanos() {
    return engine.periodNanos();
  }

  @Override
  public int[] descendants() {
    return engine.descendants();
  }

  @Override
  public boolean has(BlindSpot blindSpot) {
    return engine.has(blindSpot);
  }

  @Override
  public void close() {
    try (engine) {
      probes.forEach(Probe::close);
    }
  }
}
