package dev.jfathom.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A recording of a workload that measures the CPU time of its own parts.
 *
 * @param usedNanos for each part, while the recording ran
 */
record OwnClocks(Collapsed profile, String summary, List<Long> usedNanos) {
  /** Chance exceeds this many standard errors about once in 150,000 times. */
  private static final double STANDARD_ERRORS = 4.5;

  private static final Pattern ACCOUNTED = Pattern.compile("CPU +>?([0-9.]+)% of ");

  /** Records until the parts have used so much CPU time together. */
  static OwnClocks record(Running target, long nanos, Object... options) {
    try (Running jfathom =
        Command.jfathom("-o", "collapsed", List.of(options), target.pid()).start()) {
      jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
      long[] before = used(target);
      long enough = Arrays.stream(before).sum() + nanos;
      long[] used = before;
      while (Arrays.stream(used).sum() < enough) {
        target.awaitWork(target.pid(), Duration.ofNanos(nanos / 16));
        used = used(target);
      }
      jfathom.signal("TERM");
      long[] after = used(target);
      Arrays.setAll(after, part -> after[part] - before[part]);
      Result result = jfathom.finish().succeeded();
      return new OwnClocks(
          Collapsed.parse(result.stdout()), result.stderr(), Arrays.stream(after).boxed().toList());
    }
  }

  /**
   * Asserts the share that some of the parts have of all of them.
   *
   * @param samplesPerSnapshot how many samples one independent observation may be counted as
   */
  void assertShare(
      Collapsed working, Predicate<Collapsed.Stack> part, double samplesPerSnapshot, int... parts) {
    double truth =
        (double) Arrays.stream(parts).mapToLong(usedNanos::get).sum()
            / usedNanos.stream().mapToLong(Long::longValue).sum();
    // The last term of the bound is for small shares, where the normal approximation is too tight.
    double error = Math.sqrt(truth * (1 - truth) * samplesPerSnapshot / working.total());
    assertThat(working.share(part))
        .as("share of parts %s in %s%n%s", Arrays.toString(parts), working, summary)
        .isCloseTo(truth, within(STANDARD_ERRORS * (error + samplesPerSnapshot / working.total())));
  }

  /** Asserts that stacks account for the process's CPU time, and for no more, within a share. */
  void assertAccountedFor(double tolerance) {
    Matcher accounted = ACCOUNTED.matcher(summary);
    assertThat(accounted.find()).as(summary).isTrue();
    assertThat(Double.parseDouble(accounted.group(1)) / 100)
        .as(summary)
        .isCloseTo(1, within(tolerance));
  }

  private static long[] used(Running target) {
    int seen = target.stdout().length();
    target.type("\n");
    target.await("its clocks", () -> target.stdout().indexOf(']', seen) >= 0);
    String answer = target.stdout().substring(seen);
    String numbers = answer.substring(answer.indexOf('[') + 1, answer.indexOf(']'));
    return Arrays.stream(numbers.split(", ")).mapToLong(Long::parseLong).toArray();
  }
}
