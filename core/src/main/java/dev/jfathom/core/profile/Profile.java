package dev.jfathom.core.profile;

import dev.jfathom.core.frame.FrameTable;
import java.util.List;

/**
 * A finished recording. Samples refer to stacks and threads by number, and stacks to frames.
 *
 * @param series one for each event, and at least one; the first is the main one
 */
public record Profile(
    RecordingInfo info,
    FrameTable frames,
    StackTable stacks,
    List<ProfiledThread> threads,
    List<Series> series) {
  public Profile {
    threads = List.copyOf(threads);
    series = List.copyOf(series);
  }

  /** The main event, which is all that a view of one event shows. */
  public Event event() {
    return series.getFirst().event();
  }

  /** The samples of the main event. */
  public Samples samples() {
    return series.getFirst().samples();
  }

  public Profile withInfo(RecordingInfo other) {
    return new Profile(other, frames, stacks, threads, series);
  }

  /** The same recording with one of its series alone. */
  public Profile only(Series one) {
    return new Profile(info, frames, stacks, threads, List.of(one));
  }
}
