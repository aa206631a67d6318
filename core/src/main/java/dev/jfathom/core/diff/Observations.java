package dev.jfathom.core.diff;

import com.carrotsearch.hppc.LongDoubleHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Estimates how many independent observations the samples of one profile amount to. Weights are
 * given in units of a typical sample.
 */
final class Observations {
  /** The samples of one bursty {@link Cause} within this time count as one observation. */
  private static final long BURST_NANOS = 1_000_000_000;

  /**
   * The largest sum of counts that is taken as samples: eleven days of one core at 10 ms. A larger
   * sum must be nanoseconds or bytes.
   */
  private static final long PLAUSIBLE_SAMPLES = 100_000_000;

  private final Profile profile;
  private final Samples samples;
  private final View view;
  private final Cause[] causes;
  private final boolean countsAreAmounts;
  private final double unit;

  /** With {@code totals}, a profile that has only counts may have them read as amounts. */
  Observations(Profile profile, View view, boolean totals) {
    this.profile = profile;
    this.view = view;
    samples = profile.samples();
    causes = causes();
    long smallest = Side.hasOnlyCounts(profile) ? smallestStack() : 1;
    boolean isLarge = view.samples() + view.samplesLeftOut() > PLAUSIBLE_SAMPLES;
    countsAreAmounts = smallest > 1 && (totals || isLarge || profile.event().scale() > 1);
    unit = countsAreAmounts ? (double) smallest : typicalWeight();
  }

  /** Whether the counts are amounts such as bytes. The smallest is then taken as one sample. */
  boolean countsAreAmounts() {
    return countsAreAmounts;
  }

  /** The share of the program's own samples among those that the filters leave. */
  double programShare() {
    return weightOf(row -> isKept(row) && causes[row] == Cause.PROGRAM) / weightOf(this::isKept);
  }

  /** The JIT compiler's share of the running samples, ignoring the filters. */
  double compilerShare() {
    IntPredicate isRunning = row -> samples.state(row) == ThreadState.RUNNING;
    double running = weightOf(isRunning);
    return running == 0
        ? 0
        : weightOf(isRunning.and(row -> causes[row] == Cause.COMPILER)) / running;
  }

  /**
   * The weight of unknown stacks. Filters are ignored: such a stack may lack the matching frame.
   */
  double unknownWeight() {
    return weightOf(row -> causes[row] == Cause.UNKNOWN);
  }

  /**
   * Adds each sample to its node in {@code steady} or in {@code bursty}, which may be the same.
   *
   * @param nodes for each stack of the view, its number in the merged tree
   */
  void addTo(Tallies steady, Tallies bursty, int[] nodes, boolean isBefore) {
    Map<Cause, LongDoubleHashMap> bursts = new EnumMap<>(Cause.class);
    IntPredicate isBursty = row -> bursty != steady && causes[row] != Cause.PROGRAM;
    rows(row -> isKept(row) && isBursty.test(row))
        .forEach(row ->
            bursts
                .computeIfAbsent(causes[row], _ -> new LongDoubleHashMap())
                .addTo(burst(row), weight(row)));
    rows(this::isKept)
        .forEach(row -> {
          LongDoubleHashMap burstWeights = bursts.get(causes[row]);
          Tallies tallies = burstWeights == null ? steady : bursty;
          double observation =
              burstWeights == null ? observationWeight(row) : burstWeights.get(burst(row));
          int node = nodes[view.stackOfRow(row)];
          (isBefore ? tallies.before : tallies.after)[node] += weight(row);
          tallies.squares[node] += weight(row) * observation;
        });
  }

  private long burst(int row) {
    return samples.timeNanos(row) / BURST_NANOS;
  }

  private double weight(int row) {
    return samples.weight(row) / unit;
  }

  /** The samples of a wait are not independent: one poll of a thread may have given several. */
  private double observationWeight(int row) {
    if (countsAreAmounts) {
      return 1;
    }
    int count = samples.count(row);
    double step = (double) profile.event().stepNanos();
    return weight(row)
        / (step == 0 ? count : Math.clamp(count * step / Event.LONGEST_POLL_NANOS, 1, count));
  }

  /** The geometric mean of the weights, which a few huge samples hardly affect. */
  private double typicalWeight() {
    double logarithms =
        rows(this::isKept)
            .mapToDouble(row ->
                samples.count(row) * Math.log((double) samples.weight(row) / samples.count(row)))
            .sum();
    return Math.exp(logarithms / rows(this::isKept).mapToDouble(samples::count).sum());
  }

  private long smallestStack() {
    long[] sums = new long[profile.stacks().size()];
    rows(_ -> true).forEach(row -> sums[samples.stack(row)] += samples.weight(row));
    return Arrays.stream(sums).filter(sum -> sum > 0).min().orElse(1);
  }

  private double weightOf(IntPredicate wanted) {
    return rows(wanted).mapToDouble(this::weight).sum();
  }

  private IntStream rows(IntPredicate wanted) {
    return IntStream.range(0, samples.size()).filter(wanted);
  }

  private boolean isKept(int row) {
    return view.stackOfRow(row) != View.LEFT_OUT
        && samples.count(row) > 0
        && samples.weight(row) > 0;
  }

  private Cause[] causes() {
    LongObjectHashMap<Cause> known = new LongObjectHashMap<>();
    Cause[] byRow = new Cause[samples.size()];
    List<Frame> frames = new ArrayList<>();
    for (int row = 0; row < byRow.length; row++) {
      long key = (long) samples.thread(row) << Integer.SIZE | samples.stack(row);
      if (!known.containsKey(key)) {
        frames.clear();
        for (int at = samples.stack(row);
            at != StackTable.EMPTY;
            at = profile.stacks().parent(at)) {
          frames.add(profile.frames().get(profile.stacks().frame(at)));
        }
        String thread = profile.threads().get(samples.thread(row)).name();
        known.put(key, Cause.of(profile.event(), thread, frames));
      }
      byRow[row] = known.get(key);
    }
    return byRow;
  }
}
