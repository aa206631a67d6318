package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.profile.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The time spent in and under each method, for a whole profile or for one thread. */
public final class Ranking {
  /**
   * A method's samples.
   *
   * @param self those in which it is innermost
   * @param total those in which it appears, however often
   */
  public record Method(String name, long self, long total) {}

  private static final Comparator<Method> BY_SELF = Comparator.comparingLong(m -> -m.self());
  private static final Comparator<Method> BY_TOTAL = Comparator.comparingLong(m -> -m.total());

  private static final class Tally {
    final String name;
    long self;
    long total;
    int lastStack = View.LEFT_OUT;

    Tally(String name) {
      this.name = name;
    }
  }

  private final String thread;
  private final IntObjectHashMap<Tally> tallies = new IntObjectHashMap<>();
  private long samples;

  private Ranking(String thread) {
    this.thread = thread;
  }

  /**
   * One ranking, or one for each thread with the busiest first; none if there are no samples.
   *
   * @param view from {@link View#mergedByName(Profile, ViewOptions)} with the same options
   */
  public static List<Ranking> of(View view, ViewOptions options) {
    Map<String, Ranking> byThread = new TreeMap<>();
    IntArrayList frames = new IntArrayList();
    for (int stack = 0; stack < view.stacks().size(); stack++) {
      if (view.samples(stack) > 0) {
        view.readFrames(stack, frames);
        String thread = options.threads() ? view.name(frames.removeLast()) : "";
        byThread.computeIfAbsent(thread, Ranking::new).add(view, stack, frames);
      }
    }
    return byThread.values().stream()
        .sorted(Comparator.comparingLong(Ranking::samples).reversed())
        .toList();
  }

  /** The thread's frame; empty if the ranking covers all threads. */
  public String thread() {
    return thread;
  }

  public long samples() {
    return samples;
  }

  /** The methods that have time of their own, the hottest first. */
  public List<Method> bySelf() {
    return sorted(BY_SELF.thenComparing(BY_TOTAL)).stream().filter(m -> m.self() > 0).toList();
  }

  /** All methods, the hottest first. */
  public List<Method> byTotal() {
    return sorted(BY_TOTAL.thenComparing(BY_SELF));
  }

  private void add(View view, int stack, IntArrayList frames) {
    long count = view.samples(stack);
    samples += count;
    for (int index = 0; index < frames.size(); index++) {
      int frame = frames.get(index);
      Tally tally = tallies.get(frame);
      if (tally == null) {
        tally = new Tally(view.name(frame));
        tallies.put(frame, tally);
      }
      if (index == 0) {
        tally.self += count;
      }
      if (tally.lastStack != stack) {
        tally.lastStack = stack;
        tally.total += count;
      }
    }
  }

  private List<Method> sorted(Comparator<Method> order) {
    List<Method> methods = new ArrayList<>(tallies.size());
    for (var cursor : tallies.values()) {
      methods.add(new Method(cursor.value.name, cursor.value.self, cursor.value.total));
    }
    methods.sort(order.thenComparing(Method::name));
    return methods;
  }
}
