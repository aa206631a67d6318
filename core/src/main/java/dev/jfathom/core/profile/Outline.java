package dev.jfathom.core.profile;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Sums the slices of a recording, using memory that does not grow with the recording's length. It
 * keeps only what {@link Quality} needs: the thread state, and each stack's outermost frame and
 * {@code [inlined code]} marker.
 */
public final class Outline {
  private record Place(int stack, ThreadState state) {}

  private static final class Sum {
    long count;
    long weight;
  }

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final Map<Event, Map<Place, Sum>> sums = new LinkedHashMap<>();
  private final Map<Event, SamplingError.Sums> errors = new HashMap<>();
  private RecordingInfo info;

  public Outline(Profile first) {
    info = first.info();
    addSamples(first);
  }

  public void append(Profile slice) {
    info = info.followedBy(slice.info());
    addSamples(slice);
  }

  public RecordingInfo info() {
    return info;
  }

  /** A profile with the info and the quality of the whole recording. */
  public Profile build() {
    List<Series> series = new ArrayList<>();
    sums.forEach((event, byPlace) -> {
      Samples samples = new Samples();
      byPlace.forEach((place, sum) -> addRows(samples, place, sum));
      series.add(new Series(event, samples));
    });
    return new Profile(info, frames, stacks, List.of(ProfiledThread.ALL), series);
  }

  /** The error of one of the series of {@link #build}, which its summed rows no longer show. */
  public Optional<SamplingError> errorOf(Series series) {
    return Optional.ofNullable(errors.get(series.event())).flatMap(SamplingError.Sums::error);
  }

  private void addSamples(Profile slice) {
    int[] outermost = new int[slice.stacks().size()];
    for (int stack = StackTable.EMPTY + 1; stack < outermost.length; stack++) {
      int parent = slice.stacks().parent(stack);
      Frame frame = slice.frames().get(slice.stacks().frame(stack));
      if (InlinedCode.is(frame)) {
        outermost[stack] = stacks.push(outermost[parent], frames.intern(InlinedCode.UNNAMED));
      } else {
        outermost[stack] =
            parent == StackTable.EMPTY
                ? stacks.push(parent, frames.intern(frame))
                : outermost[parent];
      }
    }
    for (Series series : slice.series()) {
      Map<Place, Sum> byPlace = sums.computeIfAbsent(series.event(), _ -> new LinkedHashMap<>());
      errors.merge(
          series.event(), SamplingError.sumsOf(slice.only(series)), SamplingError.Sums::plus);
      Samples samples = series.samples();
      for (int row = 0; row < samples.size(); row++) {
        Place place = new Place(outermost[samples.stack(row)], samples.state(row));
        Sum sum = byPlace.computeIfAbsent(place, _ -> new Sum());
        sum.count += samples.count(row);
        sum.weight += samples.weight(row);
      }
    }
  }

  private static void addRows(Samples samples, Place place, Sum sum) {
    for (long left = sum.count; left > 0; left -= Integer.MAX_VALUE) {
      int count = (int) Math.min(left, Integer.MAX_VALUE);
      samples.add(0, 0, place.stack(), count, left == sum.count ? sum.weight : 0, place.state());
    }
  }
}
