package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.profile.StackTable;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The tree of stacks, renumbered for the page in depth-first order, so that a stack's descendants
 * directly follow it. The viewer's algorithms depend on that order.
 */
final class StackData {
  private final FrameTable frames;
  private final StackTable stacks;
  private final boolean startWithThread;
  private final int[] placeByStack;
  private final int[] stackByPlace;

  StackData(FrameTable frames, StackTable stacks, boolean startWithThread) {
    this.frames = frames;
    this.stacks = stacks;
    this.startWithThread = startWithThread;
    placeByStack = new int[stacks.size()];
    stackByPlace = new int[stacks.size()];
    int[] descendants = new int[stacks.size()];
    for (int stack = stacks.size() - 1; stack > StackTable.EMPTY; stack--) {
      descendants[stacks.parent(stack)] += descendants[stack] + 1;
    }
    int[] placedBelow = new int[stacks.size()];
    for (int stack = 1; stack < stacks.size(); stack++) {
      int parent = stacks.parent(stack);
      placeByStack[stack] = placeByStack[parent] + 1 + placedBelow[parent];
      stackByPlace[placeByStack[stack]] = stack;
      placedBelow[parent] += descendants[stack] + 1;
    }
  }

  int size() {
    return stacks.size();
  }

  /** A stack's number in the page. */
  int placeOf(int stack) {
    return placeByStack[stack];
  }

  int stackAt(int place) {
    return stackByPlace[place];
  }

  void write(PageJson json, IntUnaryOperator methodOfFrame) throws IOException {
    BitSet threads = threadFrames();
    Map<String, Integer> kinds = new LinkedHashMap<>();
    json.intColumn("frameMethods", frames.size(), methodOfFrame);
    json.intColumn("frameLines", frames.size(), frame -> frames.get(frame).line());
    json.intColumn(
        "frameKinds",
        frames.size(),
        frame ->
            kinds.computeIfAbsent(
                threads.get(frame) ? "thread" : kindOf(frames.get(frame)), _ -> kinds.size()));
    json.texts("kinds", kinds.keySet());
    json.intColumn("stackFrames", size(), place -> stacks.frame(stackAt(place)));
    json.intColumn(
        "parentDistances", size(), place -> place - placeOf(stacks.parent(stackAt(place))));
  }

  /** What the legend calls managed code: the name of its runtime, if the frames have only one. */
  static String runtimeName(FrameTable frames) {
    List<String> names =
        IntStream.range(0, frames.size())
            .mapToObj(frames::get)
            .filter(Frame::isManaged)
            .map(frame -> frame.runtime().name())
            .distinct()
            .toList();
    return switch (names.size()) {
      case 0 -> FrameRuntime.JAVA.name();
      case 1 -> names.getFirst();
      default -> "Managed";
    };
  }

  private static String kindOf(Frame frame) {
    return InlinedCode.is(frame) ? "inlined_code" : PageJson.word(frame.kind());
  }

  private BitSet threadFrames() {
    BitSet threads = new BitSet();
    for (int stack = 1; startWithThread && stack < stacks.size(); stack++) {
      if (stacks.parent(stack) == StackTable.EMPTY) {
        threads.set(stacks.frame(stack));
      }
    }
    return threads;
  }
}
