package dev.jfathom.core.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Samples programs whose true shares are known. The seed is fixed, so every run is the same. */
class SamplingNoiseTest {
  private static final int TRIALS = 100;
  private static final double[] SPLIT = {60, 30, 10};
  private static final double[] SHIFTED = {40, 50, 10};
  private static final DiffOptions SAMPLING_ALONE = new DiffOptions(Basis.SHARE, 0);

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({"3, 500, 2000", "2000, 3000, 3000", "300, 30, 5000"})
  void runsOfOneProgramShowNoChange(int methods, int first, int second) {
    double[] shares = longTail(methods);
    assertRareAlarms(() -> diff(run(shares, first), run(shares, second)));
  }

  @Test
  void aFewHeavySamplesAreNoChange() {
    double[] shares = longTail(20);
    // Like waits for a lock, a few of which are thousands of times as long as most.
    IntToLongFunction waits = _ -> (long) (1000 / Math.pow(1 - random.nextDouble(), 1.2));
    assertRareAlarms(() -> diff(run(shares, 500, waits), run(shares, 2000, waits)));
  }

  @Test
  void aRareMethodWithHugeSamplesIsNoChange() {
    double[] shares = {1, 600, 399};
    IntToLongFunction bytes = method -> method == 0 ? 1 << 30 : 1 << 19;
    assertRareAlarms(() -> diff(run(shares, 1000, bytes), run(shares, 1000, bytes)));
  }

  @Test
  void looksThatCountForSeveralSamplesAreNoChange() {
    Event wall = new Event(Event.Kind.WALL, "wall", 1_000_000);
    Supplier<Profile> looks =
        () -> {
          Profile profile = empty(wall);
          random.ints(300, 0, 3).forEach(method -> add(profile, method, 20, 20 * wall.interval()));
          return profile;
        };
    assertRareAlarms(() -> diff(looks.get(), looks.get()));
  }

  @Test
  void aShiftedSplitIsFoundAcrossIntervals() {
    assertThat(
            trials(
                () -> diff(run(SPLIT, 2000), run(SHIFTED, 2000, _ -> 1_000_000)),
                diff -> changed(diff).equals(List.of("m0", "m1"))))
        .isGreaterThanOrEqualTo(95);
  }

  @Test
  void heavierSamplesAreFoundThoughTheirNumberIsTheSame() {
    IntToLongFunction before = _ -> 1 + random.nextInt(1000);
    IntToLongFunction after = method -> before.applyAsLong(method) * (method == 1 ? 3 : 1);
    assertThat(
            trials(
                () -> diff(run(SPLIT, 2000, before), run(SPLIT, 2000, after)),
                diff -> changed(diff).contains("m1")))
        .isGreaterThanOrEqualTo(95);
  }

  @Test
  void oneChangeIsFoundAmongThousandsOfMethods() {
    double[] shares = longTail(3000);
    Profile before = run(shares, 20_000);
    shares[100] *= 6;
    assertThat(changed(diff(before, run(shares, 20_000)))).containsExactly("m100");
  }

  @Test
  void theResolutionIsWhereAChangeStartsToShow() {
    Profile half = exactly(5000, 5000);
    int growth = (int) (5000 * Diff.of(half, half, ViewOptions.DEFAULT).resolution());
    assertThat(changed(Diff.of(half, exactly(5000 + growth - 10, 5000), ViewOptions.DEFAULT)))
        .isEmpty();
    assertThat(changed(Diff.of(half, exactly(5000 + growth + 10, 5000), ViewOptions.DEFAULT)))
        .containsExactly("m0");
  }

  private static void assertRareAlarms(Supplier<Diff> pair) {
    Predicate<Diff> anyAlarm = diff -> hasAlarm(diff) || hasAlarm(perSample(diff));
    assertThat(trials(pair, anyAlarm)).isLessThanOrEqualTo((long) (TRIALS * Diff.FALSE_ALARM_RATE));
  }

  private static boolean hasAlarm(Diff diff) {
    return diff.hasChanges()
        || IntStream.range(0, diff.stacks().size())
            .anyMatch(node -> diff.total(node).significant());
  }

  /** Compares the same profiles by amount, using each one's number of samples as its length. */
  private static Diff perSample(Diff diff) {
    Basis lengths =
        new Basis.Work((double) diff.before().samples(), (double) diff.after().samples());
    return Diff.of(
        diff.before().profile(),
        diff.after().profile(),
        ViewOptions.DEFAULT,
        new DiffOptions(lengths, 0));
  }

  private static long trials(Supplier<Diff> pair, Predicate<Diff> outcome) {
    return IntStream.range(0, TRIALS).filter(_ -> outcome.test(pair.get())).count();
  }

  private static List<String> changed(Diff diff) {
    return diff.changed(Diff.Method::total).stream().map(Diff.Method::name).sorted().toList();
  }

  private static Diff diff(Profile before, Profile after) {
    return Diff.of(before, after, ViewOptions.DEFAULT, SAMPLING_ALONE);
  }

  private static double[] longTail(int methods) {
    return IntStream.rangeClosed(1, methods).mapToDouble(rank -> 1.0 / rank).toArray();
  }

  private Profile run(double[] shares, int samples) {
    return run(shares, samples, _ -> 10_000_000);
  }

  private Profile run(double[] shares, int samples, IntToLongFunction weightIn) {
    double[] ends = shares.clone();
    Arrays.parallelPrefix(ends, Double::sum);
    Profile profile = empty(Event.UNKNOWN);
    for (int sample = 0; sample < samples; sample++) {
      int method = -1 - Arrays.binarySearch(ends, random.nextDouble(ends[ends.length - 1]));
      add(profile, method, 1, weightIn.applyAsLong(method));
    }
    return profile;
  }

  private static Profile exactly(int first, int second) {
    Profile profile = empty(Event.UNKNOWN);
    add(profile, 0, first, first);
    add(profile, 1, second, second);
    return profile;
  }

  private static Profile empty(Event event) {
    return new Profile(
        RecordingInfo.unknown("test"),
        new FrameTable(),
        new StackTable(),
        List.of(new ProfiledThread(1, 1, "main")),
        List.of(new Series(event, new Samples())));
  }

  private static void add(Profile profile, int method, int count, long weight) {
    int frame = profile.frames().intern(Frame.of(FrameKind.NATIVE, Routine.named("m" + method)));
    int stack = profile.stacks().push(StackTable.EMPTY, frame);
    profile.samples().add(0, 0, stack, count, weight, ThreadState.RUNNING);
  }
}
