package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.CpuSamples;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.count.CountingSources;
import dev.jfathom.recorder.perf.Copiers;
import dev.jfathom.recorder.source.Backlog;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.Source;
import dev.jfathom.recorder.source.SuspendHooks;
import dev.jfathom.recorder.suspend.Handover;
import dev.jfathom.recorder.wait.WaitSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** All sources of one recording, with the queue that they feed. */
public final class Sources implements AutoCloseable {
  /** Passed as the pid for a command that has not been launched yet. */
  static final int LAUNCH = 0;

  private final SampleQueue queue = new SampleQueue();
  private final Copiers copiers;
  private final CpuSources cpu;
  private final List<Source> sources = new ArrayList<>();

  /** For each source, the event that its findings are about; empty if they are about all. */
  private final List<String> subjects = new ArrayList<>();

  private final String cpuSubject;

  /**
   * Opens the sources of CPU samples alone, which go to the sink.
   *
   * @param pid of a running process, or {@link #LAUNCH}
   * @throws SetupException if they are not available
   */
  public Sources(int pid, RecordingOptions options, SampleSink sink, SuspendHooks hooks) {
    copiers = options.engine().triesBpf() ? Copiers.ifAllowed() : Copiers.none();
    try {
      cpu = new CpuSources(pid, options, queue, sink, hooks, copiers);
    } catch (RuntimeException failure) {
      copiers.close();
      throw failure;
    }
    cpuSubject =
        options.events().stream()
            .filter(event -> event.kind() == Event.Kind.CPU)
            .map(event -> subjectOf(event, options))
            .findAny()
            .orElse("");
    cpu.sources().forEach(source -> add(source, cpuSubject));
  }

  /**
   * Opens the sources of all events.
   *
   * @throws SetupException if an event cannot be recorded
   */
  static Sources open(int pid, RecordingOptions options, Collector collector, CpuSamples samples) {
    Sources all = new Sources(pid, options, samples, collector.hooks());
    try {
      all.cpu.handover().ifPresent(samples::addListener);
      if (all.cpu.reportsExits()) {
        collector.threads().expectExits();
      }
      for (Event event : options.events()) {
        if (event.kind() == Event.Kind.CPU) {
          samples.recordAs(event.withInterval(all.cpu.periodNanos()));
        } else {
          all.open(event, pid, options, collector, samples);
        }
      }
      all.finishCopiers(pid, options.engine(), collector);
      return all;
    } catch (RuntimeException failure) {
      all.close();
      throw failure;
    }
  }

  /**
   * With several events, each finding names its event, so that a report can filter findings too.
   */
  private static String subjectOf(Event event, RecordingOptions options) {
    return options.events().size() > 1 ? event.name() : "";
  }

  private void open(
      Event event, int pid, RecordingOptions options, Collector collector, CpuSamples samples) {
    try {
      SeriesWriter writer = collector.newSeries(event);
      if (event.unit() == Event.Unit.NANOSECONDS) {
        WaitSource waits =
            new WaitSource(collector, writer, options.engine().maySuspend(), copiers, cpu);
        samples.addListener(waits);
        add(waits, subjectOf(event, options));
      } else {
        add(
            CountingSources.open(collector, writer, queue, options.events(), copiers),
            subjectOf(event, options));
      }
      if (pid != LAUNCH) {
        sources.getLast().attach(pid);
      }
    } catch (SetupException obstacle) {
      throw Source.cannotRecord(event, obstacle);
    }
  }

  private void finishCopiers(int pid, EngineChoice engine, Collector collector) {
    Optional<String> obstacle = copiers.obstacle();
    if (engine == EngineChoice.BPF && obstacle.isPresent()) {
      throw new SetupException("cannot use the bpf engine: " + obstacle.get());
    }
    if (copiers.areUsed()) {
      add(new ScriptInstaller(collector.targets(), copiers), "");
      if (pid != LAUNCH) {
        copiers.makeRoomFor(pid);
      }
    }
  }

  void add(Source source, String subject) {
    sources.add(source);
    subjects.add(subject);
  }

  CpuSources cpu() {
    return cpu;
  }

  void coverLaunch(int parentTid) {
    sources.forEach(source -> source.coverLaunch(parentTid));
  }

  public void prepare(int pid) {
    sources.forEach(source -> source.prepare(pid));
  }

  public void start(long startNanos) {
    sources.forEach(source -> source.start(startNanos));
    cpu.handover().ifPresent(Handover::start);
  }

  /**
   * Waits at most this long, and less if there is much to drain. Meanwhile it calls {@link
   * Source#tick} whenever that is due.
   */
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
        cpu.await(wait);
        if (System.nanoTime() - now < wait) {
          return;
        }
      }
    }
  }

  /** The most urgent of the sources' backlogs. */
  Backlog backlog() {
    Backlog backlog = Backlog.NOTHING;
    for (int i = 0; i < sources.size(); i++) {
      backlog = backlog.or(sources.get(i).backlog());
    }
    return backlog;
  }

  /** Delivers all that the sources have captured so far to the sinks, which walk the samples. */
  public void drain() {
    long now = System.nanoTime();
    sources.forEach(Source::beforeDrain);
    int[] descendants = cpu.descendants();
    sources.forEach(source -> source.follow(descendants));
    queue.drain();
    sources.forEach(source -> source.afterDrain(descendants));
    cpu.handover().ifPresent(handover -> handover.review(now));
  }

  void flush() {
    sources.forEach(Source::flush);
  }

  /** Stops all sources, even if one fails. */
  void stopEach(Failures failures) {
    sources.forEach(source -> failures.attempt(source::stop));
  }

  /** The last drain and flush. If one source fails, the samples of the others are still kept. */
  void drainEach(Failures failures) {
    sources.forEach(source -> failures.attempt(source::beforeDrain));
    // A drain that fails leaves the later records in the queue.
    for (int i = 0; i < sources.size(); i++) {
      failures.attempt(queue::drain);
    }
    int[] descendants = failures.resultOf(cpu::descendants).orElse(new int[0]);
    sources.forEach(source -> failures.attempt(() -> source.afterDrain(descendants)));
    sources.forEach(source -> failures.attempt(source::flush));
  }

  /** The number of samples of all events except CPU time. */
  long samples() {
    return sum(Source::samples);
  }

  long lost() {
    return sum(Source::lost);
  }

  List<String> obstacles() {
    List<String> obstacles = new ArrayList<>();
    sources.forEach(source -> obstacles.addAll(source.obstacles()));
    return obstacles;
  }

  private long sum(ToLongFunction<Source> count) {
    long sum = 0;
    for (Source source : sources) {
      sum += count.applyAsLong(source);
    }
    return sum;
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      addAll(findings, sources.get(i).findings(), subjects.get(i));
      if (i == 0) {
        addAll(findings, cpu.findings(), cpuSubject);
      }
    }
    if (cpu.usesPerf()) {
      copiers.obstacle().ifPresent(why -> findings.add(Finding.of(new Detail.WithoutBpf(why))));
    }
    return findings;
  }

  @Override
  public void close() {
    try (copiers) {
      closeFrom(0);
    }
  }

  /** Closes the later sources first, and each even if another fails. */
  private void closeFrom(int index) {
    if (index < sources.size()) {
      try (Source _ = sources.get(index)) {
        closeFrom(index + 1);
      }
    }
  }

  private static void addAll(List<Finding> to, List<Finding> findings, String subject) {
    findings.forEach(finding -> to.add(subject.isEmpty() ? finding : finding.about(subject)));
  }

  /** Ticks the sources that are due. Returns the time until the next tick, or 0 if any was due. */
  private long tickWhatIsDue(long now) {
    long soonest = Source.NEVER;
    for (int i = 0; i < sources.size(); i++) {
      long dueIn = Math.max(0, sources.get(i).dueInNanos(now));
      if (dueIn == 0) {
        sources.get(i).tick();
      }
      soonest = Math.min(soonest, dueIn);
    }
    return soonest;
  }
}
