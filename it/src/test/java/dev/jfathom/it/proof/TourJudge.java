package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Knows which stacks ChainTour can have, and how a stack can change in one instruction. */
record TourJudge(BytecodeOracle oracle) {
  /** From ChainTour's comment. */
  static final List<List<String>> WALKS =
      Stream.of(
              "a b d fail",
              "a c f fail",
              "a b lambda$static$0 e f fail",
              "a b d g a c e g h",
              "a c f h")
          .map(walk -> List.of(walk.split(" ")))
          .toList();

  /** The methods of Chain in a stack, without the step on top. */
  static List<String> walkIn(List<Frame> stack) {
    List<String> walk =
        stack.stream()
            .map(Frame::routine)
            .filter(routine -> routine.owner().equals("Chain"))
            .map(routine -> routine.name())
            .toList();
    boolean inStep = walk.size() > 1 && walk.getLast().equals("step");
    return inStep ? walk.subList(0, walk.size() - 1) : walk;
  }

  /** What is impossible about a stack by itself, outermost frame first. */
  Optional<String> fault(List<Frame> stack) {
    int[] real = realFrames(stack);
    if (real.length == 0 || !stack.get(real[0]).routine().owner().equals("ChainTour")) {
      return Optional.of("does not begin in ChainTour");
    }
    List<String> walk = walkIn(stack);
    for (int i = 1; i < walk.size(); i++) {
      List<String> edge = walk.subList(i - 1, i + 1);
      if (WALKS.stream().allMatch(known -> Collections.indexOfSubList(known, edge) < 0)) {
        return Optional.of("Chain has no edge " + edge);
      }
    }
    // Only a call's position is exact, so the methods inlined at the top may be a branch not taken.
    if (!isOnTour(stack.subList(0, real[real.length - 1] + 1))) {
      return Optional.of("no walk begins " + walk);
    }
    return oracle.fault(stack);
  }

  static boolean isOnTour(List<Frame> stack) {
    List<String> walk = walkIn(stack);
    return WALKS.stream().anyMatch(known -> Collections.indexOfSubList(known, walk) == 0);
  }

  /**
   * What is impossible about one stack following another. Inlined frames come and go as the
   * compiler has ordered the code, but an instruction adds or removes at most one real frame, a new
   * frame is at its method's entry, and the frames below the top do not change.
   */
  static Optional<String> faultInStep(List<Frame> stackBefore, List<Frame> stackAfter) {
    int[] before = realFrames(stackBefore);
    int[] after = realFrames(stackAfter);
    int top = Math.min(before.length, after.length) - 1;
    boolean possible =
        top >= 0
            && Math.abs(after.length - before.length) <= 1
            && stackBefore.subList(0, before[top]).equals(stackAfter.subList(0, after[top]))
            && stackBefore.get(before[top]).routine().equals(stackAfter.get(after[top]).routine())
            && (after.length == top + 1 || stackAfter.get(after[top + 1]).bytecodeIndex() <= 0);
    return possible
        ? Optional.empty()
        : Optional.of(
            "cannot follow "
                + stackBefore.reversed().stream().limit(3).map(Call::describe).toList().reversed());
  }

  /** Where the Java frames are that are neither inlined nor about to jump to another method. */
  private static int[] realFrames(List<Frame> stack) {
    return IntStream.range(0, stack.size())
        .filter(i -> stack.get(i).isManaged() && stack.get(i).kind() != FrameKind.INLINED)
        .filter(i -> !BytecodeOracle.isIntrinsic(stack.get(i).routine()))
        .toArray();
  }
}
