package dev.jfathom.core.profile;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a profile was recorded. What a file does not tell is empty or zero.
 *
 * @param program the target's main class, jar or executable
 * @param runtime such as {@code HotSpot 21.0.10+7}, or {@code native}
 * @param lostSamples taken by the kernel but dropped before they were read
 * @param targetCpuTime what the target used meanwhile, by its own clock
 * @param findings anything that limits the profile or explains it
 */
public record RecordingInfo(
    int pid,
    String program,
    String runtime,
    String engine,
    Instant start,
    Duration duration,
    long lostSamples,
    Duration targetCpuTime,
    List<Finding> findings,
    Extent extent) {
  /**
   * Starts a note in stored recordings whose stacks have a guessed method where they would now end
   * in {@code [inlined code]}. Such files are recognised by these words.
   */
  public static final String APPROXIMATE_INLINING =
      "Inlined leaf frames and their lines are approximate";

  /** Starts the note of a target that could no longer be read. */
  public static final String LOCKED_OUT = "Samples are missing from the moment when there was ";

  /** Starts the note of a recording that a bug or a full heap ended. */
  public static final String CUT_SHORT = "The recording was cut short by a failure in jfathom: ";

  /** Starts the note of a launched command that failed before its program was seen to run. */
  public static final String FAILED_START = "The command failed with status ";

  /** The name of the runtime for a target in which none was found. */
  public static final String NO_RUNTIME = "native";

  public RecordingInfo {
    findings = List.copyOf(findings);
  }

  /** Creates an info whose extent is unknown. */
  public RecordingInfo(
      int pid,
      String program,
      String runtime,
      String engine,
      Instant start,
      Duration duration,
      long lostSamples,
      Duration targetCpuTime,
      List<Finding> findings) {
    this(
        pid,
        program,
        runtime,
        engine,
        start,
        duration,
        lostSamples,
        targetCpuTime,
        findings,
        Extent.UNKNOWN);
  }

  /** For a file that holds nothing but stacks. */
  public static RecordingInfo unknown(String name) {
    return new RecordingInfo(
        0, name, "", "", Instant.EPOCH, Duration.ZERO, 0, Duration.ZERO, List.of());
  }

  public Instant end() {
    return start.plus(duration);
  }

  public RecordingInfo withSpan(Instant newStart, Duration newDuration) {
    return new RecordingInfo(
        pid,
        program,
        runtime,
        engine,
        newStart,
        newDuration,
        lostSamples,
        targetCpuTime,
        findings,
        extent);
  }

  public RecordingInfo withLost(long lost) {
    return new RecordingInfo(
        pid, program, runtime, engine, start, duration, lost, targetCpuTime, findings, extent);
  }

  /** Drops the target's CPU time, which cannot be compared with a subset of the samples. */
  public RecordingInfo withoutCpuTime() {
    return new RecordingInfo(
        pid,
        program,
        runtime,
        engine,
        start,
        duration,
        lostSamples,
        Duration.ZERO,
        findings,
        extent);
  }

  /** Appends findings, without duplicates. */
  public RecordingInfo withFindings(List<Finding> more) {
    return withOnlyFindings(Stream.concat(findings.stream(), more.stream()).distinct().toList());
  }

  public RecordingInfo withOnlyFindings(List<Finding> others) {
    return new RecordingInfo(
        pid, program, runtime, engine, start, duration, lostSamples, targetCpuTime, others, extent);
  }

  /** Puts a finding first, because it explains the others. */
  public RecordingInfo withFirstFinding(Finding first) {
    return withOnlyFindings(List.of(first)).withFindings(findings);
  }

  public boolean has(Class<? extends Detail> kind) {
    return findings.stream().anyMatch(finding -> finding.is(kind));
  }

  public RecordingInfo withExtent(Extent other) {
    return new RecordingInfo(
        pid,
        program,
        runtime,
        engine,
        start,
        duration,
        lostSamples,
        targetCpuTime,
        findings,
        other);
  }

  public RecordingInfo withEnd(Extent.End end) {
    return withExtent(extent.withEnd(end));
  }

  /**
   * Combines this slice's info with a later one's, whose description of the target is preferred.
   */
  public RecordingInfo followedBy(RecordingInfo later) {
    return new RecordingInfo(
        later.pid,
        later.program,
        later.runtime,
        later.engine,
        start,
        later.end().isAfter(end()) ? Duration.between(start, later.end()) : duration,
        lostSamples + later.lostSamples,
        targetCpuTime.plus(later.targetCpuTime),
        later.findings,
        extent.withEnd(later.extent.end()));
  }

  /** The duration without the gaps between joined recordings. */
  public Duration recordedTime() {
    return extent.coveredIn(start, end());
  }

  /** More than 1 for a file that was joined from several recordings. */
  public int recordings() {
    return extent.recordingsIn(start, end());
  }

  /** Whether the start, the duration and the samples' times are known. */
  public boolean isTimed() {
    return duration.isPositive();
  }

  /**
   * Whether jfathom recorded it. Only then is it known which stacks are whole and what was lost.
   */
  public boolean isOurs() {
    return !engine.isEmpty();
  }
}
