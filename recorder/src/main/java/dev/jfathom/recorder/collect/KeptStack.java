package dev.jfathom.recorder.collect;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.StackTable;
import org.jspecify.annotations.Nullable;

/** A stack that stays valid in later slices, although each slice numbers its stacks afresh. */
public final class KeptStack {
  FrameTable frames;
  StackTable table;
  int number;

  KeptStack(FrameTable frames, StackTable table, int number) {
    this.frames = frames;
    this.table = table;
    this.number = number;
  }

  /**
   * Copies this into {@code reused}, or into a new object if that is null, and returns the copy.
   */
  public KeptStack copyInto(@Nullable KeptStack reused) {
    return reused == null
        ? new KeptStack(frames, table, number)
        : reused.set(frames, table, number);
  }

  KeptStack set(FrameTable newFrames, StackTable newTable, int newNumber) {
    frames = newFrames;
    table = newTable;
    number = newNumber;
    return this;
  }
}
