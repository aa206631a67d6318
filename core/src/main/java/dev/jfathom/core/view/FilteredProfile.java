package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import java.util.List;
import java.util.function.UnaryOperator;

/** A profile after {@code -I}, {@code -X}, {@code -j} and {@code --physical}, fit to be stored. */
public final class FilteredProfile {
  private final StackShaper shaper;
  private final boolean underThreads;
  private final StackTable stacks = new StackTable();
  private final LongIntHashMap shaped = new LongIntHashMap();
  private final IntArrayList path = new IntArrayList();

  private FilteredProfile(Profile profile, ViewOptions options) {
    shaper = new StackShaper(profile, options, UnaryOperator.identity(), null);
    underThreads = options.splits();
  }

  /** The profile itself if the options filter nothing. */
  public static Profile of(Profile profile, ViewOptions options) {
    boolean dropsSamples = !options.include().isEmpty() || !options.exclude().isEmpty();
    if (!dropsSamples && !options.physical() && options.maxDepth() == Integer.MAX_VALUE) {
      return profile;
    }
    FilteredProfile filter = new FilteredProfile(profile, options);
    List<Series> series = profile.series().stream().map(filter::filter).toList();
    RecordingInfo info = profile.info().withFindings(List.of(Finding.of(new Detail.Filtered())));
    return new Profile(
        dropsSamples ? info.withoutCpuTime() : info,
        filter.shaper.frames,
        filter.stacks,
        profile.threads(),
        series);
  }

  private Series filter(Series series) {
    Samples all = series.samples();
    Samples kept = new Samples();
    for (int row = 0; row < all.size(); row++) {
      int thread = all.thread(row);
      int stack = stackOf(underThreads ? thread : 0, all.stack(row));
      if (stack != View.LEFT_OUT) {
        kept.add(
            all.timeNanos(row), thread, stack, all.count(row), all.weight(row), all.state(row));
      }
    }
    return new Series(series.event(), kept);
  }

  private int stackOf(int thread, int recorded) {
    long key = (long) thread << Integer.SIZE | recorded;
    if (!shaped.containsKey(key)) {
      int stack = shaper.shape(thread, recorded);
      shaped.put(key, stack == View.LEFT_OUT ? stack : copyWithoutThread(stack));
    }
    return shaped.get(key);
  }

  /** Removes the thread's frame, which was added only so that the patterns could match it. */
  private int copyWithoutThread(int stack) {
    shaper.stacks.readFrames(stack, path);
    int copy = StackTable.EMPTY;
    for (int index = path.size() - (underThreads ? 2 : 1); index >= 0; index--) {
      copy = stacks.push(copy, path.get(index));
    }
    return copy;
  }
}
