package dev.jfathom.cli.top;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.Ranking;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The weight of one event in each method, and under each of its callers. */
final class MethodSums {
  /** A method, or the class of what was allocated or waited for, which has no weight of its own. */
  static final class Method {
    final String name;
    final Map<String, Long> callers = new HashMap<>();

    /** For a row of {@code [inlined code]}, the methods that can have run. */
    final Set<String> inlined = new LinkedHashSet<>();

    long self;
    long total;

    private Method(String name) {
      this.name = name;
    }
  }

  final Event event;
  private final Map<String, Method> methods = new HashMap<>();
  private long samples;
  private long weight;

  MethodSums(Event event) {
    this.event = event;
  }

  static MethodSums of(Profile slice, Series series, ViewOptions options) {
    View view = View.mergedForTables(slice.only(withTellingWaits(slice, series)), options);
    MethodSums sums = new MethodSums(series.event());
    sums.samples = view.samples();
    sums.weight = view.weight();
    for (Ranking ranking : Ranking.of(view, options)) {
      for (Ranking.Method ranked : ranking.byTotal()) {
        sums.method(ranked.name()).self += ranked.self().weight();
        sums.method(ranked.name()).total += ranked.total().weight();
        sums.method(ranked.name()).inlined.addAll(ranked.inlined());
      }
      ranking.classes().forEach(type -> sums.method(type.name()).total += type.total().weight());
    }
    sums.addCallers(view, options);
    return sums;
  }

  void add(MethodSums other) {
    samples += other.samples;
    weight += other.weight;
    for (Method theirs : other.methods.values()) {
      Method ours = method(theirs.name);
      ours.self += theirs.self;
      ours.total += theirs.total;
      ours.inlined.addAll(theirs.inlined);
      theirs.callers.forEach((caller, part) -> ours.callers.merge(caller, part, Long::sum));
    }
  }

  long samples() {
    return samples;
  }

  long weight() {
    return weight;
  }

  Collection<Method> methods() {
    return methods.values();
  }

  /** The method with this name, or one with zero weight if it has no samples. */
  Method find(String name) {
    return methods.getOrDefault(name, new Method(name));
  }

  /** How many methods and calls it holds. */
  long entries() {
    return methods.values().stream()
        .mapToLong(method -> 1 + method.callers.size() + method.inlined.size())
        .sum();
  }

  private Method method(String name) {
    return methods.computeIfAbsent(name, Method::new);
  }

  /** In a recursion only the outermost call counts, so a method's callers add up to its total. */
  private void addCallers(View view, ViewOptions options) {
    StackTable stacks = view.stacks();
    int[] lastSeenIn = new int[view.frames().size()];
    IntArrayList frames = new IntArrayList();
    for (int stack = StackTable.EMPTY + 1; stack < stacks.size(); stack++) {
      if (view.samples(stack) == 0) {
        continue;
      }
      view.stacks().readFrames(stack, frames);
      lastSeenIn[frames.get(frames.size() - 1)] = stack;
      for (int depth = frames.size() - 2; depth >= 0; depth--) {
        int callee = frames.get(depth);
        if (lastSeenIn[callee] != stack) {
          lastSeenIn[callee] = stack;
          Frame frame = view.frames().get(callee);
          method(frame.kind().isClass() ? FrameNames.routine(frame, options) : view.name(callee))
              .callers
              .merge(view.name(frames.get(depth + 1)), view.weight(stack), Long::sum);
        }
      }
    }
  }

  /**
   * For wall-clock time, drops the waits of idle VM and JDK threads, which would head every table,
   * and cuts the system frames off the other waits.
   */
  private static Series withTellingWaits(Profile slice, Series series) {
    if (series.event().kind() != Event.Kind.WALL) {
      return series;
    }
    Samples all = series.samples();
    Samples cut = new Samples();
    boolean runsManagedCode =
        IntStream.range(0, slice.frames().size())
            .anyMatch(frame -> slice.frames().get(frame).isManaged());
    for (int row = 0; row < all.size(); row++) {
      ThreadState state = all.state(row);
      int stack = all.stack(row);
      boolean mayBeIdle = state == ThreadState.PARKED || state == ThreadState.SLEEPING;
      if (runsManagedCode && mayBeIdle && Stacks.isAllPlatform(slice, stack)) {
        continue;
      }
      cut.add(
          all.timeNanos(row),
          all.thread(row),
          state == ThreadState.RUNNING ? stack : Stacks.withoutSystemFrames(slice, stack),
          all.count(row),
          all.weight(row),
          state);
    }
    return new Series(series.event(), cut);
  }
}
