package dev.jfathom.recorder.collect;

import dev.jfathom.core.profile.StackTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Adds stacks to a table, and looks up only the frames that differ from the thread's last stack.
 */
final class LastPaths {
  /**
   * How many threads' last stacks are kept. Threads whose ids collide share a slot, and then have
   * fewer frames in common.
   */
  private static final int SLOTS = 64;

  private static final class Path {
    int base;
    int length;
    int[] frames = {};

    /** The number of the stack that ends with each frame. */
    int[] stacks = {};
  }

  private final @Nullable Path[] byThread = new Path[SLOTS];

  /** Returns the stack that has the frames in [from, to) on top of a base. */
  int push(StackTable table, int tid, int base, int[] frames, int from, int to) {
    Path path = pathOf(tid);
    int length = to - from;
    int known = path.base == base ? path.length : 0;
    int same = Arrays.mismatch(frames, from, to, path.frames, 0, known);
    same = same < 0 ? length : same;
    if (path.frames.length < length) {
      path.frames = Arrays.copyOf(path.frames, length + length / 2);
      path.stacks = Arrays.copyOf(path.stacks, path.frames.length);
    }
    // Keep the path valid even if the table runs out of memory below.
    path.base = base;
    path.length = same;
    int stack = same == 0 ? base : path.stacks[same - 1];
    for (int i = same; i < length; i++) {
      stack = table.push(stack, frames[from + i]);
      path.frames[i] = frames[from + i];
      path.stacks[i] = stack;
    }
    path.length = length;
    return stack;
  }

  /** Call when the table is replaced. */
  void forget() {
    Arrays.fill(byThread, null);
  }

  private Path pathOf(int tid) {
    Path path = byThread[tid & (SLOTS - 1)];
    if (path == null) {
      path = new Path();
      byThread[tid & (SLOTS - 1)] = path;
    }
    return path;
  }
}
