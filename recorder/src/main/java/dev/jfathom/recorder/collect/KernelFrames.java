package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.linux.proc.KernelSymbols;

/** Names the call chain that the kernel gives for its own frames. */
final class KernelFrames {
  private final KernelSymbols symbols = new KernelSymbols();
  private final LongIntHashMap frameIds = new LongIntHashMap();
  private FrameTable frames;
  private int unnamed;

  KernelFrames(FrameTable frames) {
    useFrames(frames);
    // The first lookup loads the list, which takes too long to do while samples are waiting.
    symbols.name(0);
  }

  void useFrames(FrameTable fresh) {
    frames = fresh;
    frameIds.clear();
    unnamed = intern("[kernel]");
  }

  /**
   * Puts the chain, which is innermost first, on top of a stack. Adjacent unnamed frames are
   * merged.
   */
  int push(StackTable stacks, int userStack, long[] chain, int depth) {
    int stack = userStack;
    int last = -1;
    for (int i = depth - 1; i >= 0; i--) {
      int frame = frameAt(i == 0 ? chain[i] : chain[i] - 1);
      if (frame != unnamed || last != unnamed) {
        stack = stacks.push(stack, frame);
      }
      last = frame;
    }
    return stack;
  }

  private int frameAt(long address) {
    int id = frameIds.getOrDefault(address, -1);
    if (id < 0) {
      String name = symbols.name(address);
      id = name == null ? unnamed : intern(name);
      frameIds.put(address, id);
    }
    return id;
  }

  private int intern(String name) {
    return frames.intern(Frame.of(FrameKind.KERNEL, Routine.named(name)));
  }
}
