package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.profile.Profile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The weight in and under each method, for a whole profile or for one thread. */
public final class Ranking {
  /** A number of samples, and their total weight in the event's unit. */
  public record Amount(long samples, long weight) {
    private static final Amount NONE = new Amount(0, 0);

    private Amount plus(Amount other) {
      return new Amount(samples + other.samples, weight + other.weight);
    }
  }

  /**
   * A method, or the class of what was allocated or waited for.
   *
   * @param self the samples in which it is innermost, if a class on top is not counted
   * @param total those in which it appears, however often
   * @param inlined for a row of {@code [inlined code]}, the methods that can have run
   */
  public record Method(String name, Amount self, Amount total, List<String> inlined) {}

  private static final Comparator<Method> BY_SELF =
      Comparator.comparingLong(method -> -method.self().weight());
  private static final Comparator<Method> BY_TOTAL =
      Comparator.comparingLong(method -> -method.total().weight());

  private static final class Tally {
    final String name;
    final List<String> inlined;
    Amount self = Amount.NONE;
    Amount total = Amount.NONE;
    Amount asInnermostJava = Amount.NONE;
    int lastStack = View.LEFT_OUT;

    Tally(String name, List<String> inlined) {
      this.inlined = inlined;
      this.name = name;
    }
  }

  private final String thread;
  private final IntObjectHashMap<Tally> tallies = new IntObjectHashMap<>();
  private final Map<String, Amount> classes = new HashMap<>();
  private Amount amount = Amount.NONE;

  private Ranking(String thread) {
    this.thread = thread;
  }

  /**
   * One ranking, or one for each thread with the heaviest first; none if there are no samples.
   *
   * @param view from {@link View#mergedForTables(Profile, ViewOptions)} with the same options
   */
  public static List<Ranking> of(View view, ViewOptions options) {
    Map<String, Ranking> byThread = new TreeMap<>();
    IntArrayList frames = new IntArrayList();
    for (int stack = 0; stack < view.stacks().size(); stack++) {
      if (view.samples(stack) > 0) {
        view.stacks().readFrames(stack, frames);
        String thread = options.splits() ? view.name(frames.removeLast()) : "";
        byThread.computeIfAbsent(thread, Ranking::new).add(view, options, stack, frames);
      }
    }
    return byThread.values().stream()
        .sorted(Comparator.comparingLong(ranking -> -ranking.amount.weight()))
        .toList();
  }

  /** The thread's frame; empty if the ranking covers all threads. */
  public String thread() {
    return thread;
  }

  public Amount amount() {
    return amount;
  }

  /** The methods that have samples of their own, the hottest first. */
  public List<Method> bySelf() {
    return sorted(methods().filter(m -> m.self().samples() > 0), BY_SELF.thenComparing(BY_TOTAL));
  }

  /** All methods, the hottest first. */
  public List<Method> byTotal() {
    return sorted(methods(), BY_TOTAL.thenComparing(BY_SELF));
  }

  /**
   * As {@link #bySelf}, but a Java method's self amount includes the non-Java code that it called.
   */
  public List<Method> javaBySelf() {
    return sorted(
        tallies()
            .filter(tally -> tally.asInnermostJava.samples() > 0)
            .map(
                tally -> new Method(tally.name, tally.asInnermostJava, tally.total, tally.inlined)),
        BY_SELF.thenComparing(BY_TOTAL));
  }

  /** The classes of what was allocated or waited for, the heaviest first. */
  public List<Method> classes() {
    return sorted(
        classes.entrySet().stream()
            .map(e -> new Method(e.getKey(), e.getValue(), e.getValue(), List.of())),
        BY_SELF);
  }

  private void add(View view, ViewOptions options, int stack, IntArrayList frames) {
    Amount own = new Amount(view.samples(stack), view.weight(stack));
    amount = amount.plus(own);
    Frame innermost = view.frames().get(frames.get(0));
    int firstMethod = innermost.kind().isClass() ? 1 : 0;
    if (firstMethod > 0) {
      classes.merge(FrameNames.routine(innermost, options), own, Amount::plus);
    }
    boolean hasSeenJava = false;
    for (int index = firstMethod; index < frames.size(); index++) {
      int frame = frames.get(index);
      Frame code = view.frames().get(frame);
      Tally tally = tallies.get(frame);
      if (tally == null) {
        tally = new Tally(view.name(frame), FrameNames.inlinedMethods(code, options));
        tallies.put(frame, tally);
      }
      if (index == firstMethod) {
        tally.self = tally.self.plus(own);
      }
      if (!hasSeenJava && (code.isManaged() || InlinedCode.is(code))) {
        hasSeenJava = true;
        tally.asInnermostJava = tally.asInnermostJava.plus(own);
      }
      if (tally.lastStack != stack) {
        tally.lastStack = stack;
        tally.total = tally.total.plus(own);
      }
    }
  }

  private Stream<Method> methods() {
    return tallies().map(tally -> new Method(tally.name, tally.self, tally.total, tally.inlined));
  }

  private Stream<Tally> tallies() {
    return StreamSupport.stream(tallies.values().spliterator(), false).map(cursor -> cursor.value);
  }

  private static List<Method> sorted(Stream<Method> methods, Comparator<Method> order) {
    return methods.sorted(order.thenComparing(Method::name)).toList();
  }
}
