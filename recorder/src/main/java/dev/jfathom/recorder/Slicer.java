package dev.jfathom.recorder;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.process.find.AccessWatch;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.CpuSamples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Divides a running recording into slices, each of which starts where the last one ended. */
final class Slicer {
  /**
   * Samples and CPU time are compared over up to this long, and not for each slice: a thread's
   * unfinished period is missing from one slice, and turns up in the next.
   */
  private static final long SHORTFALL_WINDOW_NANOS = 60_000_000_000L;

  /** The recording's totals at one moment. */
  record Reading(long elapsedNanos, CpuUse cpu, long samples, long lostCpuSamples, long lost) {}

  private final RecordedProcess process;
  private final Sources sources;
  private final Collector collector;
  private final CpuSamples samples;
  private final AccessWatch accessWatch;
  private final Instant startTime;
  private final ProcessClocks clocks;
  private Reading lastCut = new Reading(0, CpuUse.NONE, 0, 0, 0);
  private Reading windowStart = lastCut;
  private Extent.Start nextStart;

  Slicer(
      RecordedProcess process,
      Sources sources,
      Collector collector,
      CpuSamples samples,
      AccessWatch accessWatch,
      long start) {
    this.process = process;
    this.sources = sources;
    this.collector = collector;
    this.samples = samples;
    this.accessWatch = accessWatch;
    clocks = new ProcessClocks(process);
    nextStart = process instanceof LaunchedProcess ? Extent.Start.LAUNCH : Extent.Start.ATTACH;
    startTime = Instant.now().minusNanos(System.nanoTime() - start);
  }

  /**
   * Call after each drain, since the clock of a process cannot be read after it has been reaped.
   */
  void watchClocks(int[] descendants) {
    clocks.readIfDue(descendants);
  }

  /**
   * Reads the target's clocks and then drains, in that order because the target keeps running
   * during a drain.
   */
  Reading readAndDrain(long elapsedNanos, Runnable drain) {
    int[] descendants = sources.cpu().descendants();
    clocks.read(descendants);
    CpuUse cpu = process.cpuUse(descendants);
    drain.run();
    // A child's time is in no clock between its exit and its parent's wait, so the sum can drop.
    CpuUse known = cpu.nanos() < lastCut.cpu().nanos() ? lastCut.cpu() : cpu;
    return new Reading(elapsedNanos, known, samples.count(), sources.cpu().lost(), sources.lost());
  }

  void addUnsampled(Reading now) {
    var byCause =
        new Shortfall(
                now.cpu().minus(windowStart.cpu()),
                sources.cpu().periodNanos(),
                now.samples() - windowStart.samples(),
                now.lostCpuSamples() - windowStart.lostCpuSamples(),
                sources.cpu().missesKernel(),
                sources.cpu().likelyShortfall())
            .byCause();
    long missing = byCause.values().stream().mapToLong(Integer::longValue).sum();
    List<ProcessClocks.Unsampled> owners =
        clocks.unsampled(
            missing * sources.cpu().periodNanos(),
            samples.countsByProcess(),
            sources.cpu().periodNanos());
    byCause.forEach((cause, count) -> divide(cause, count, owners));
    if (!byCause.isEmpty()
        || now.elapsedNanos() - windowStart.elapsedNanos() >= SHORTFALL_WINDOW_NANOS) {
      windowStart = now;
      clocks.startWindow();
      samples.countsByProcess().clear();
    }
  }

  /** Gives each process its part of the count, and rounds so that the parts add up. */
  private void divide(String cause, int count, List<ProcessClocks.Unsampled> owners) {
    double all = (double) owners.stream().mapToLong(ProcessClocks.Unsampled::nanos).sum();
    long nanosSoFar = 0;
    int given = 0;
    for (ProcessClocks.Unsampled owner : owners) {
      nanosSoFar += owner.nanos();
      int part = (int) Math.round(count * (nanosSoFar / all)) - given;
      given += part;
      if (part > 0) {
        samples.addUnsampled(owner.pid(), owner.program(), cause, part);
      }
    }
  }

  /**
   * Ends the present slice and returns it, as {@link Collector#cut} does. Its findings are those of
   * the whole recording so far.
   */
  Profile cut(Reading now) {
    List<Finding> findings = new ArrayList<>();
    if (!collector.targets().sawRuntime()) {
      process.findingIfNoJvm().ifPresent(findings::add);
    }
    findings.addAll(accessWatch.findings());
    findings.addAll(sources.findings());
    findings.addAll(collector.targets().findings());
    RecordingInfo info =
        new RecordingInfo(
            process.pid(),
            process.program(),
            collector.targets().runtime(),
            sources.cpu().name(),
            startTime.plusNanos(lastCut.elapsedNanos()),
            Duration.ofNanos(now.elapsedNanos() - lastCut.elapsedNanos()),
            now.lost() - lastCut.lost(),
            Duration.ofNanos(now.cpu().minus(lastCut.cpu()).nanos()),
            findings,
            new Extent(nextStart, Extent.End.UNFINISHED));
    lastCut = now;
    nextStart = Extent.Start.CONTINUED;
    return collector.cut(info);
  }
}
