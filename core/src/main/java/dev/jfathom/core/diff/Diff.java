package dev.jfathom.core.diff;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One event of two profiles, compared by their shares of the weight that the filters leave: for
 * each method, and for each node of a call tree that has the stacks of both.
 *
 * <p>Frames are matched by name, so tiers and lines count only if the options put them in names.
 */
public final class Diff {
  /**
   * The chance that two samplings of the same behaviour show any changed method; nodes likewise.
   */
  static final double FALSE_ALARM_RATE = 0.01;

  /**
   * One of the two profiles, with the compared event alone.
   *
   * @param samples those that the filters leave
   * @param weight what those stand for, in the event's unit
   */
  public record Side(Profile profile, long samples, long weight) {}

  /**
   * A method in either profile.
   *
   * @param frame its number in {@link #frames()}
   * @param self the samples in which it is innermost, or has only a class on top
   * @param total those in which it appears, however often
   */
  public record Method(int frame, String name, Change self, Change total) {
    /** The greater of the significant growths in self and total share; 0 if there is none. */
    public double growth() {
      return Math.max(significantGrowth(self), significantGrowth(total));
    }

    private static double significantGrowth(Change change) {
      return change.significant() ? Math.max(0, change.growth()) : 0;
    }
  }

  private final Side before;
  private final Side after;
  private final ViewOptions options;
  private final MergedTree tree;
  private final Weights weights;
  private final Significance nodeTest;
  private final Significance methodTest;
  private final List<Method> methods;

  private Diff(Profile first, Profile second, ViewOptions options) {
    this.options = options;
    View firstView = View.mergedByName(StableNames.ofThreads(first), options);
    View secondView = View.mergedByName(StableNames.ofThreads(second), options);
    before = side(first, firstView, "first");
    after = side(second, secondView, "second");

    tree = new MergedTree(options);
    int[] secondStacks = tree.add(secondView);
    int[] firstStacks = tree.add(firstView);
    weights =
        new Weights(
            tree,
            new Weights.Source(first, firstView, firstStacks),
            new Weights.Source(second, secondView, secondStacks));
    nodeTest = new Significance(weights.nodeTotal, weights.nodeSelf, weights.nodeTotal);

    Tallies self = weights.methodSelf;
    Tallies total = weights.methodTotal;
    methodTest = new Significance(weights.nodeTotal, self, total);
    methods =
        IntStream.range(0, total.size())
            .filter(frame -> !total.isEmpty(frame))
            .mapToObj(frame ->
                new Method(
                    frame,
                    name(frame),
                    methodTest.judge(self, frame),
                    methodTest.judge(total, frame)))
            .toList();
  }

  /**
   * Compares the first event of {@code before} that {@code after} has too.
   *
   * @throws SetupException if there is no such event, or the filters leave no samples of one
   */
  public static Diff of(Profile before, Profile after, ViewOptions options) {
    for (Series first : before.series()) {
      for (Series second : after.series()) {
        if (areComparable(first.event(), second.event())) {
          return new Diff(before.only(first), after.only(second), options);
        }
      }
    }
    throw new SetupException(
        "the first profile has %s and the second has %s: record the same event in both"
            .formatted(eventNames(before), eventNames(after)));
  }

  public Side before() {
    return before;
  }

  public Side after() {
    return after;
  }

  /** For each name, a frame that has it: from the second profile, if that has one. */
  public FrameTable frames() {
    return tree.frames;
  }

  /** The merged call tree. Stacks read as in a {@link View}, and are never reversed. */
  public StackTable stacks() {
    return tree.stacks;
  }

  /** The {@link FrameNames#full} name. */
  public String name(int frame) {
    return FrameNames.full(tree.frames.get(frame), options);
  }

  /** The samples that have exactly this stack. */
  public Change self(int stack) {
    return nodeTest.judge(weights.nodeSelf, stack);
  }

  /** The samples whose stacks start with this one. */
  public Change total(int stack) {
    return nodeTest.judge(weights.nodeTotal, stack);
  }

  /** Every method of either profile, changed or not, in no order. */
  public List<Method> methods() {
    return methods;
  }

  /**
   * The methods that changed significantly, the greatest change first.
   *
   * @param measure {@link Method#self} or {@link Method#total}
   */
  public List<Method> changed(Function<Method, Change> measure) {
    return methods.stream()
        .filter(method -> measure.apply(method).significant())
        .sorted(
            Comparator.<Method>comparingDouble(method -> -Math.abs(measure.apply(method).growth()))
                .thenComparingDouble(method -> -Math.abs(method.self().growth()))
                .thenComparing(Method::name))
        .toList();
  }

  /** The methods whose self or total share grew significantly, and by more than the given share. */
  public List<Method> grownBy(double share) {
    return methods.stream()
        .filter(method -> method.growth() > share)
        .sorted(Comparator.comparingDouble(Method::growth).reversed().thenComparing(Method::name))
        .toList();
  }

  /**
   * About the least change that shows in a method that has half of the profile, as a share. Smaller
   * changes show in methods that have less, or more.
   */
  public double resolution() {
    return methodTest.resolution();
  }

  private static boolean areComparable(Event one, Event other) {
    if (one.equals(Event.UNKNOWN) || other.equals(Event.UNKNOWN)) {
      return true;
    }
    return one.kind() == other.kind()
        && (one.kind() != Event.Kind.COUNTER || one.name().equals(other.name()));
  }

  private static String eventNames(Profile profile) {
    return profile.series().stream()
        .map(series -> series.event().name())
        .collect(Collectors.joining(", "));
  }

  private static Side side(Profile profile, View view, String which) {
    if (view.weight() <= 0) {
      String cure =
          view.samplesLeftOut() > 0
              ? "-I and -X leave none; loosen them"
              : "record the program while it works";
      throw new SetupException("the " + which + " profile has no samples to compare: " + cure);
    }
    return new Side(profile, view.samples(), view.weight());
  }
}
