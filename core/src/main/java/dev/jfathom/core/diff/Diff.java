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
import java.util.stream.Stream;

/**
 * One event of two profiles, compared on a {@link Basis} after the filters: for each method, and
 * for each node of a call tree that has the stacks of both.
 *
 * <p>Frames are matched by name, so tiers and lines count only if the options put them in names.
 */
public final class Diff {
  /** The chance that two identical runs show any changed method. The same rate applies to nodes. */
  public static final double FALSE_ALARM_RATE = 0.01;

  /**
   * A JVM's speed varies while it warms up. When comparing per second, the noise allowance
   * therefore grows by this factor times the JIT compiler's share of the samples.
   */
  private static final double WARM_UP_NOISE = 4;

  /**
   * A pause of the target or its host moves work into or out of a recording. When comparing per
   * second, the noise allowance grows by this time divided by the recording's length.
   */
  private static final double STALL_SECONDS = 1;

  /**
   * A method in either profile.
   *
   * @param frame its number in {@link #frames()}
   * @param self the samples in which it is innermost, ignoring a class frame on top
   * @param total those in which it appears, however often
   */
  public record Method(int frame, String name, Change self, Change total) {}

  /**
   * A method, or the whole profile, whose amount grew.
   *
   * @param name empty for the whole profile
   */
  public record Growth(String name, Change change) {}

  private final Side before;
  private final Side after;
  private final Event event;
  private final BasisChoice choice;
  private final double noise;
  private final boolean hasAmountsAsCounts;
  private final ViewOptions options;
  private final MergedTree tree;
  private final Changes changes;
  private final List<Method> methods;

  private Diff(Profile first, Profile second, ViewOptions options, DiffOptions how) {
    this.options = options;
    Basis given = how.basis() == null && options.total() ? Basis.TOTAL : how.basis();
    choice = given == null ? BasisChoice.of(first, second) : BasisChoice.given(given);
    View firstView = View.mergedForTables(StableNames.ofThreads(first), options);
    View secondView = View.mergedForTables(StableNames.ofThreads(second), options);
    Side one = Side.of(first, firstView, "first");
    Side other = Side.of(second, secondView, "second");
    Observations inOne = new Observations(first, firstView, options.total());
    Observations inOther = new Observations(second, secondView, options.total());
    boolean isPerSecond = choice.basis() instanceof Basis.Second;
    double warmUp = WARM_UP_NOISE * Math.max(inOne.compilerShare(), inOther.compilerShare());
    double shortest = Math.min(Side.seconds(first.info()), Side.seconds(second.info()));
    noise = how.noise() * (isPerSecond ? 1 + warmUp + STALL_SECONDS / shortest : 1);
    hasAmountsAsCounts = inOne.countsAreAmounts() || inOther.countsAreAmounts();
    before = inUnitOf(other, one, inOne).on(choice.basis(), /* isBefore= */ true);
    after = inUnitOf(one, other, inOther).on(choice.basis(), /* isBefore= */ false);
    event =
        Stream.of(first, second)
            .filter(profile -> !Side.hasOnlyCounts(profile))
            .map(Profile::event)
            .findFirst()
            .orElse(Event.UNKNOWN);

    tree = new MergedTree(options);
    var secondSource = new Changes.Source(after, inOther, tree.add(secondView));
    var firstSource = new Changes.Source(before, inOne, tree.add(firstView));
    changes = new Changes(tree, firstSource, secondSource, choice.basis(), noise);
    methods =
        IntStream.range(0, tree.frames.size())
            .mapToObj(frame ->
                new Method(
                    frame, name(frame), changes.methodSelf(frame), changes.methodTotal(frame)))
            .filter(method -> method.total().before() > 0 || method.total().after() > 0)
            .toList();
  }

  /** Compares with {@link DiffOptions#DEFAULT}. */
  public static Diff of(Profile before, Profile after, ViewOptions options) {
    return of(before, after, options, DiffOptions.DEFAULT);
  }

  /**
   * Compares the first event of {@code before} that {@code after} has too. Without a basis, {@link
   * ViewOptions#total} asks for {@link Basis#TOTAL}.
   *
   * @throws SetupException if there is no such event, or the filters leave no samples of one
   */
  public static Diff of(Profile before, Profile after, ViewOptions options, DiffOptions how) {
    for (Series first : before.series()) {
      for (Series second : after.series()) {
        if (areComparable(before.only(first), after.only(second))) {
          return new Diff(before.only(first), after.only(second), options, how);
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

  /** What the amounts measure; {@link Event#UNKNOWN} if neither profile says. */
  public Event event() {
    return event;
  }

  public BasisChoice choice() {
    return choice;
  }

  /**
   * The {@link DiffOptions#noise} that was allowed for. It is greater when comparing per second.
   */
  public double noise() {
    return noise;
  }

  /**
   * Whether collapsed counts were read as amounts, such as bytes, with the smallest as one sample.
   */
  public boolean hasAmountsAsCounts() {
    return hasAmountsAsCounts;
  }

  /** All the samples that the filters leave. */
  public Change whole() {
    return changes.whole();
  }

  /** Whether the whole or any method changed significantly. */
  public boolean hasChanges() {
    return everyChange().anyMatch(growth -> growth.change().significant());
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
    return changes.nodeSelf(stack);
  }

  /** The samples whose stacks start with this one. */
  public Change total(int stack) {
    return changes.nodeTotal(stack);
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

  /**
   * What grew by more than a fraction of the first profile's whole amount, significantly or not.
   * The greatest growth is first. A method can be there twice, for its self and its total amount.
   */
  public List<Growth> grownBy(double fraction) {
    return everyChange()
        .filter(growth -> growth.change().growth() > fraction)
        .sorted(
            Comparator.<Growth>comparingDouble(growth -> -growth.change().growth())
                .thenComparing(Growth::name))
        .toList();
  }

  /**
   * Roughly the smallest growth that is detectable in a method that takes half of the profile, as a
   * fraction of that method's amount.
   */
  public double resolution() {
    return changes.resolution();
  }

  private Stream<Growth> everyChange() {
    return Stream.concat(
        Stream.of(new Growth("", whole())),
        methods.stream()
            .flatMap(method ->
                Stream.of(method.self(), method.total())
                    .map(change -> new Growth(method.name(), change))));
  }

  /** If a profile has only sample counts, gives its samples the mean weight of the other's. */
  private static Side inUnitOf(Side other, Side side, Observations observations) {
    boolean borrows =
        Side.hasOnlyCounts(side.profile())
            && !observations.countsAreAmounts()
            && !Side.hasOnlyCounts(other.profile());
    return borrows ? side.weighedLike(other) : side;
  }

  private static boolean areComparable(Profile first, Profile second) {
    if (Side.hasOnlyCounts(first) || Side.hasOnlyCounts(second)) {
      return true;
    }
    Event one = first.event();
    Event other = second.event();
    return one.kind() == other.kind()
        && (one.kind() != Event.Kind.COUNTER || one.name().equals(other.name()));
  }

  private static String eventNames(Profile profile) {
    return profile.series().stream()
        .map(series -> series.event().name())
        .collect(Collectors.joining(", "));
  }
}
