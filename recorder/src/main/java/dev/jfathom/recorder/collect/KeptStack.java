package dev.jfathom.recorder.collect;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.StackTable;
import org.jspecify.annotations.Nullable;

/** A stack that can be used again in a later slice, which numbers its stacks anew. */
public final class KeptStack {
  FrameTable frames;
  StackTable table;
  int number;

  KeptStack(FrameTable frames, StackTable table, int number) {
    this.frames = frames;
    this.table = table;
    this.number = number;
  }

  /** Returns a copy, which is the given object unless that is null. */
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
