package dev.jfathom.core.profile;

import dev.jfathom.core.frame.FrameTable;
import java.util.List;

/** A finished recording. Samples refer to stacks and threads by number, and stacks to frames. */
public record Profile(
    RecordingInfo info,
    FrameTable frames,
    StackTable stacks,
    List<ProfiledThread> threads,
    Samples samples) {
  public Profile {
    threads = List.copyOf(threads);
  }
}
