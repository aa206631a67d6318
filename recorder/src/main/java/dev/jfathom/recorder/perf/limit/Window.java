package dev.jfathom.recorder.perf.limit;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import java.util.function.LongSupplier;

/**
 * Weighs the hits of one window of a limited cycle. It is reused for every window.
 *
 * <p>Hits delay their thread, so a window of wall-clock time would see too few of them, and fewest
 * where they are densest. The window is therefore measured in each thread's <em>own time</em>: the
 * time that it would have taken without the hits. A hit inside the window is scaled by the length
 * of the cycle divided by that of the window. A thread that has too many hits to get through the
 * window is scaled by the part that it did get through.
 */
final class Window {
  /** A gap is short, and hidden by noise, if it is below a hit's cost divided by this. */
  private static final int SHORT_FRACTION = 4;

  /** How long to wait for a thread that was preempted in a tight loop. */
  private static final long PATIENCE_NANOS = 10_000_000;

  /** If a ring has overflowed, a thread with this many hits is taken to have lost some. */
  private static final int CROWDING_HITS = 8;

  /** One thread's hits. */
  private static final class Run {
    /** The index of each among all hits of the window. */
    final IntArrayList hits = new IntArrayList();

    /** The own time before each hit, as measured: with noise, and so perhaps negative. */
    final LongArrayList gaps = new LongArrayList();

    /** A known lower bound for each gap. */
    final LongArrayList leastGaps = new LongArrayList();

    long startNanos;
    long firstNanos;
    long lastNanos;

    /** The time from the last hit to its calibration hit; 0 if that has not come. */
    long calibrationNanos;

    int traps;
    int shortGaps;
    boolean isCalibrated;
    boolean lostHits;
  }

  private final long costNanos;
  private final LongSupplier clock;
  private final ShortGaps tightLoops = new ShortGaps();
  private final IntObjectHashMap<Run> runs = new IntObjectHashMap<>();
  private final DoubleArrayList scales = new DoubleArrayList();
  private final DoubleArrayList ownTimes = new DoubleArrayList();
  private long startNanos;
  private long readyNanos;
  private long lengthNanos;
  private long endNanos;
  private int counted;
  private double weighed;
  private double doubt;

  /** The cost is how long a hit delays its thread; 0 if that is negligible. */
  Window(long costNanos, LongSupplier clock) {
    this.clock = clock;
    this.costNanos = costNanos;
  }

  /**
   * Starts a window, and forgets all hits. Call right after switching the events on, with the time
   * at which the switching began.
   */
  void open(long startNanos, long lengthNanos) {
    runs.clear();
    scales.clear();
    counted = 0;
    this.startNanos = startNanos;
    this.lengthNanos = lengthNanos;
    readyNanos = clock.getAsLong();
    endNanos = readyNanos + lengthNanos;
  }

  /** When every thread will have got through the window, unless more hits come. */
  long endNanos() {
    return endNanos;
  }

  int hits() {
    return scales.size();
  }

  /** Takes a hit. Its event was switched on at {@code switchedOnNanos}, which may be long ago. */
  void hit(int tid, long timeNanos, long switchedOnNanos, long leastGapNanos) {
    Run run = runs.get(tid);
    long gap;
    if (run == null) {
      run = new Run();
      runs.put(tid, run);
      run.startNanos = Math.min(timeNanos, Math.max(startNanos, switchedOnNanos));
      run.firstNanos = timeNanos;
      gap = Math.max(0, timeNanos - run.startNanos - costNanos / 2);
    } else {
      long elapsed = timeNanos - run.lastNanos;
      gap =
          run.calibrationNanos > 0
              ? elapsed - 2 * run.calibrationNanos
              : Math.max(0, elapsed - costNanos);
      run.shortGaps += isShort(gap) ? 1 : 0;
    }
    run.hits.add(scales.size());
    run.gaps.add(gap);
    run.leastGaps.add(leastGapNanos);
    run.lastNanos = timeNanos;
    run.calibrationNanos = 0;
    run.traps++;
    scales.add(0);
    endNanos = Math.max(endNanos, run.startNanos + lengthNanos + run.traps * costNanos);
    if (run.isCalibrated && isTight(run)) {
      endNanos = Math.max(endNanos, timeNanos + PATIENCE_NANOS);
    }
  }

  /** Takes a hit of the calibration breakpoint, one instruction after that of {@link #hit}. */
  void calibrationHit(int tid, long timeNanos) {
    Run run = runs.get(tid);
    if (run != null) {
      run.traps++;
      run.isCalibrated = true;
      run.calibrationNanos =
          run.calibrationNanos == 0 ? timeNanos - run.lastNanos : run.calibrationNanos;
    }
  }

  /** A ring has overflowed, so the next hit of a thread may not be the one after its last. */
  void overflowed() {
    for (var run : runs.values()) {
      run.value.lostHits |= run.value.hits.size() >= CROWDING_HITS;
    }
  }

  /** Takes what the hits tell about tight loops, for a window that needs no scales. */
  void learn() {
    for (var run : runs.values()) {
      learnGaps(run.value);
    }
  }

  /** Works out the scales, so that the window represents a cycle of this length. */
  void close(long closedNanos, long cycleNanos) {
    learn();
    for (var run : runs.values()) {
      weigh(run.value, closedNanos, cycleNanos);
    }
  }

  /** How many hits this one represents; 0 if it came after the window's end. */
  double scale(int hit) {
    return scales.get(hit);
  }

  /** How many hits lay inside the window. */
  int counted() {
    return counted;
  }

  /** The sum of the scales in all windows so far. */
  double weighed() {
    return weighed;
  }

  /** How far that sum may be off, because the gaps of tight loops are known only roughly. */
  double doubt() {
    return doubt;
  }

  private boolean isShort(long gapNanos) {
    return Math.abs(gapNanos) < costNanos / SHORT_FRACTION;
  }

  private static boolean isTight(Run run) {
    return run.shortGaps >= CROWDING_HITS && 2 * run.shortGaps > run.hits.size();
  }

  private void learnGaps(Run run) {
    double sum = 0;
    double squares = 0;
    for (int i = 1; i < run.gaps.size(); i++) {
      long gap = run.gaps.get(i);
      if (isShort(gap)) {
        sum += gap;
        squares += (double) gap * gap;
      } else if (run.isCalibrated && isTight(run)) {
        tightLoops.addOutlier(gap);
      }
    }
    tightLoops.add(run.shortGaps, sum, squares);
  }

  private void weigh(Run run, long closedNanos, long cycleNanos) {
    // Without a calibration breakpoint, the cost of a hit is known only to about a tenth.
    double margin = run.isCalibrated ? tightLoops.marginNanos() : costNanos / 10.0;
    double shortGap = Math.max(tightLoops.meanNanos(), run.isCalibrated ? 0 : margin / 2);
    boolean isTight = isTight(run);
    double own = run.gaps.get(0);
    ownTimes.clear();
    ownTimes.add(own);
    for (int i = 1; i < run.gaps.size(); i++) {
      long gap = run.gaps.get(i);
      boolean isNoise =
          isShort(gap) || (isTight && run.isCalibrated && tightLoops.isInterruption(gap));
      own += Math.max(isNoise ? shortGap : gap, (double) run.leastGaps.get(i));
      ownTimes.add(own);
    }
    double covered = Math.min((double) lengthNanos, covered(run, own, shortGap, closedNanos));
    double ownCycle = Math.max(covered, (double) (cycleNanos - run.traps * costNanos));
    double scale = ownCycle / Math.max(1, covered);
    int inside = 0;
    while (inside < ownTimes.size() && ownTimes.get(inside) <= lengthNanos) {
      scales.set(run.hits.get(inside++), scale);
    }
    counted += inside;
    weighed += inside * scale;
    if (isTight) {
      doubt += inside * scale * Math.min(1, inside * shortGap / covered) * margin / shortGap;
    }
  }

  /** How much of the thread's own time its hits cover. */
  private double covered(Run run, double ownAtLastHit, double shortGap, long closedNanos) {
    long silence =
        Math.max(0, closedNanos - run.lastNanos - (run.isCalibrated ? 2 : 1) * costNanos);
    boolean wasCutOff = run.lostHits || (isTight(run) && closedNanos < endNanos);
    if (!wasCutOff) {
      return ownAtLastHit + silence;
    }
    if (!isTight(run)) {
      return ownAtLastHit;
    }
    // A loop is extrapolated only by the windows that open inside it. If those that open before it
    // did so too, every short loop would count as one that fills the rest of the window.
    double firstGap = Math.max(shortGap, (double) run.leastGaps.get(0));
    boolean openedInside =
        run.firstNanos - Math.max(readyNanos, run.startNanos) <= 3 * costNanos + firstGap;
    return openedInside
        ? ownAtLastHit - run.gaps.get(0) + firstGap
        : Math.max(ownAtLastHit, (double) (closedNanos - run.startNanos));
  }
}
