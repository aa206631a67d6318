package dev.jfathom.core.diff;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import java.util.Arrays;

/** One call tree for several views, in which frames with the same stable name are one frame. */
final class MergedTree {
  final FrameTable frames = new FrameTable();
  final StackTable stacks = new StackTable();

  private final ObjectIntHashMap<String> frameByName = new ObjectIntHashMap<>();
  private final ViewOptions options;

  MergedTree(ViewOptions options) {
    this.options = options;
  }

  /** Adds a view's stacks, and returns each one's number in the merged tree. */
  int[] add(View view) {
    int[] mergedFrames = new int[view.frames().size()];
    Arrays.setAll(mergedFrames, frame -> intern(StableNames.of(view.frames().get(frame))));
    StackTable source = view.stacks();
    int[] merged = new int[source.size()];
    for (int stack = 1; stack < merged.length; stack++) {
      merged[stack] = stacks.push(merged[source.parent(stack)], mergedFrames[source.frame(stack)]);
    }
    return merged;
  }

  private int intern(Frame frame) {
    // Collapsed text may have been written with dots.
    String name = FrameNames.full(frame, options).replace('/', '.');
    if (!frameByName.containsKey(name)) {
      frameByName.put(name, frames.intern(frame));
    }
    return frameByName.get(name);
  }
}
