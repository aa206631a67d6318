package dev.jfathom.formats.text;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.RecordingInfo;
import java.util.List;
import java.util.Locale;

/**
 * Puts findings into the whole sentences that users see as notes. The sentences contain text from
 * targets and files, so print them through {@code SafeText}.
 */
public final class FindingWords {
  private FindingWords() {}

  /** The notes of a recording, in the order of its findings. */
  public static List<String> notes(RecordingInfo info) {
    return info.findings().stream().map(FindingWords::of).toList();
  }

  public static String of(Finding finding) {
    String event = finding.event();
    return switch (finding.detail()) {
      case Detail.Text text -> text.text();
      case Detail.OfTarget detail -> ofTarget(detail);
      case Detail.OfEngine detail -> (event.isEmpty() ? "" : event + ": ") + ofEngine(detail);
      case Detail.OfEvent detail -> ofEvent(detail, event);
      case Detail.OfFile detail -> ofFile(detail);
    };
  }

  private static String ofTarget(Detail.OfTarget detail) {
    return switch (detail) {
      case Detail.CutShort it ->
          format("The recording was cut short by a failure in jfathom: %s.", it.cause());
      case Detail.AccessLost it ->
          format(
              "Samples are missing from the moment when jfathom lost access to the target: %s.",
              it.cause());
      case Detail.DescendantDenied it ->
          format(
              "The command started %s, whose samples are missing: %s.", it.program(), it.cause());
      case Detail.DescendantsDenied it ->
          format(
              "In all, %d of the processes that the command started could not be read.",
              it.total());
      case Detail.FailedBeforeOwnCode it ->
          format(
              "The command failed with status %d before any of its own code was sampled.",
              it.status());
      case Detail.FailedAtOnce it ->
          format(
              "The command failed with status %d after less than %.0f ms of CPU time.",
              it.status(), millis(it.cpuLimitNanos()));
      case Detail.JvmInDescendant it ->
          format(
              "Process %d is not a JVM or .NET, but it has started one, which was not recorded. To"
                  + " record that process, give pid %d.",
              it.pid(), it.jvmPid());
      case Detail.SeveralJvms _ ->
          "The samples come from several JVMs or .NET processes. Use --processes or -t to tell them"
              + " apart.";
      case Detail.JavaFramesMissing it -> format("Managed frames are missing: %s.", it.cause());
    };
  }

  private static String ofEngine(Detail.OfEngine detail) {
    return switch (detail) {
      case Detail.KernelNotSampled it ->
          format("Time in the kernel was not sampled. To see it, %s.", it.cure());
      case Detail.BusiestThreadsOnly it ->
          format(
              "Only the %d busiest threads were sampled at a time, because %d threads on %d CPUs"
                  + " need %d file descriptors and jfathom can use %d. To sample them all, %s.",
              it.sampled(),
              it.threads(),
              it.cpus(),
              it.needed(),
              it.available(),
              it.higherLimitHelps() ? "raise ulimit -n" : "launch the program with jfathom");
      case Detail.AllBySuspension it ->
          format(
              "Every sample was taken by suspending a thread, because %s. %s",
              it.cause().isEmpty() ? "--engine stop was given" : it.cause(),
              longestSuspension(it.longestNanos()));
      case Detail.WithoutBpf it ->
          format("The bpf engine, which costs less, was not used: %s.", it.cause());
      case Detail.HeapFramesNotCopied it ->
          format(
              "BPF cannot copy the frames that virtual threads keep in the heap: %s.", it.cause());
      case Detail.SomeBySuspension it ->
          format(
              "%d of the samples were taken by suspending %d of the threads, because their stacks"
                  + " could not be copied whole in any other way. %s",
              it.samples(), it.threads(), longestSuspension(it.longestNanos()));
      case Detail.ThreadsNotSampled it -> format("Some threads were not sampled: %s.", it.cause());
      case Detail.ThreadsNotSuspended it ->
          format(
              "Some stacks are incomplete, because their threads could not be suspended: %s.",
              it.cause());
      case Detail.SuspensionFailed it ->
          format("Suspending threads failed, so perf took all later samples: %s.", it.cause());
    };
  }

  private static String ofEvent(Detail.OfEvent detail, String event) {
    return switch (detail) {
      case Detail.NotRecorded it -> format("Could not record %s: %s.", event, it.cause());
      case Detail.PartlyRecorded it -> format("Not all of %s was recorded: %s.", event, it.cause());
      case Detail.EndedEarly it -> format("Recording %s ended early: %s.", event, it.cause());
      case Detail.KernelNotCounted it ->
          format("%s in the kernel were not counted. To see them, %s.", event, it.cure());
      case Detail.RateLimited it ->
          format(
              "To limit the slowdown of the target, %s was recorded for %.1f%% of the time, at"
                  + " random moments. The figures are scaled up to the whole time.",
              event, 100 * it.share());
      case Detail.Paused it ->
          format(
              "%s was switched off for %.1f s while jfathom was stopped.", event, it.nanos() / 1e9);
      case Detail.TightCallLoop it ->
          format(
              "%s was called in a tight loop, where the rate of calls can be measured only roughly."
                  + " Besides the sampling error, the total can be off by a factor of %.1f.",
              event, it.factor());
      case Detail.TightAllocationLoop it ->
          format(
              "Objects were allocated in a tight loop with no TLABs. The total is right, but"
                  + " besides the sampling error, shares can be off by a factor of %.1f.",
              it.factor());
      case Detail.SlowPolling it ->
          format(
              "For %s, threads were polled only every %.1f ms, because many were waking up or"
                  + " jfathom was short of CPU time. Each poll counts for several samples.",
              event, millis(it.meanIntervalNanos()));
      case Detail.RunnableThreadsSuspended it ->
          format(
              "For %s, threads that ran briefly or waited for a CPU were suspended to read their"
                  + " stacks. %s",
              event, longestSuspension(it.longestNanos()));
      case Detail.LocksNeedJvm _ ->
          "Only the locks of a JVM or of .NET can be recorded, and neither was found. Use -e wall"
              + " to see other waits.";
    };
  }

  private static String ofFile(Detail.OfFile detail) {
    return switch (detail) {
      case Detail.ApproximateInlining it -> it.text();
      case Detail.Filtered _ -> "Filters were applied before this profile was stored.";
      case Detail.LossesBeyondRange _ ->
          "The count of lost samples covers a little more than the selected time range.";
      case Detail.Unfinished _ ->
          "The recording was interrupted or is still running, so its end is missing.";
      case Detail.CompressedFileTruncated _ ->
          "The compressed file is cut short, so its end is missing.";
      case Detail.Truncated it ->
          format(
              "The file is cut short: its last %d bytes are an incomplete chunk, and were left"
                  + " out.",
              it.bytes());
      case Detail.BytesSkipped it ->
          format(
              "%d bytes within the file do not form a complete chunk, so their samples were left"
                  + " out.",
              it.bytes());
      case Detail.DamagedChunks it ->
          format(
              "Damaged chunks were left out with all their samples: %d of %d (at byte %d, %s).",
              it.damaged(), it.total(), it.offset(), it.cause());
      case Detail.AlteredChunks it ->
          format(
              "The file has %s, so samples may be missing or wrong.",
              Figures.count(it.count(), "damaged chunk"));
      case Detail.RepeatedChunks it ->
          format(
              "The file has %s. Each chunk was read only once.",
              Figures.count(it.count(), "duplicate chunk"));
      case Detail.DamagedEvents it ->
          format("Damaged samples or other events were left out: %d in all.", it.count());
      case Detail.StacksMissing it ->
          format(
              "The stacks of %s are missing from the file.", Figures.count(it.samples(), "sample"));
      case Detail.MixedIntervals _ ->
          "The samples were taken at different intervals, so shares are computed from time and not"
              + " from sample counts. For collapsed stacks, give --total.";
      case Detail.TwoCounts _ ->
          "Each line has two counts, which were read as the events 'before' and 'after'. To"
              + " compare them, run 'jfathom diff' on this file alone.";
      case Detail.CountsScaled it ->
          format("Some counts have fractions, so all were multiplied by %d.", it.factor());
    };
  }

  private static String longestSuspension(long nanos) {
    return format("The longest suspension took %.2f ms.", millis(nanos));
  }

  private static double millis(long nanos) {
    return nanos / 1e6;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String sentence, Object... values) {
    return String.format(Locale.ROOT, sentence, values);
  }
}
