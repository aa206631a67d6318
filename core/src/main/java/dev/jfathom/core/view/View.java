package dev.jfathom.core.view;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A profile's stacks after filtering and cutting, in tables of their own. A stack reads: the thread
 * if asked for, markers, then code from the outermost frame in; it is never empty.
 *
 * <p>Reversing is left to writers, because reversed stacks share few callers and take many times
 * the memory.
 */
public final class View {
  /** The stack number of a sample that {@code -I} or {@code -X} left out. */
  public static final int LEFT_OUT = -1;

  private final FrameTable frames;
  private final StackTable stacks;
  private final String[] names;
  private final int[] stackByRow;
  private final long[] samplesByStack;
  private final long[] weightByStack;
  private final long samplesLeftOut;

  private View(
      Profile profile,
      ViewOptions options,
      UnaryOperator<Frame> representative,
      boolean forTables) {
    InlinedCodeLabels labels = forTables ? new InlinedCodeLabels(profile, options) : null;
    StackShaper shaper = new StackShaper(profile, options, representative, labels);
    stackByRow = shapeRows(profile.samples(), shaper, options.splits());
    frames = shaper.frames;
    stacks = shaper.stacks;
    names = new String[frames.size()];
    Arrays.setAll(names, frame -> FrameNames.full(frames.get(frame), options));
    samplesByStack = new long[stacks.size()];
    weightByStack = new long[stacks.size()];
    long leftOut = 0;
    for (int row = 0; row < stackByRow.length; row++) {
      if (stackByRow[row] == LEFT_OUT) {
        leftOut += profile.samples().count(row);
      } else {
        samplesByStack[stackByRow[row]] += profile.samples().count(row);
        weightByStack[stackByRow[row]] += profile.samples().weight(row);
      }
    }
    samplesLeftOut = leftOut;
  }

  /** A view whose frames keep their kinds and lines. */
  public static View detailed(Profile profile, ViewOptions options) {
    return new View(profile, options, UnaryOperator.identity(), false);
  }

  /** As {@link #detailed}, with each {@code [inlined code]} named after the method under it. */
  public static View detailedForTables(Profile profile, ViewOptions options) {
    return new View(profile, options, UnaryOperator.identity(), true);
  }

  /** A view in which frames that print the same are one frame. */
  public static View mergedByName(Profile profile, ViewOptions options) {
    return new View(profile, options, firstWithName(options), false);
  }

  /** As {@link #mergedByName}, with each {@code [inlined code]} named after the method under it. */
  public static View mergedForTables(Profile profile, ViewOptions options) {
    return new View(profile, options, firstWithName(options), true);
  }

  private static UnaryOperator<Frame> firstWithName(ViewOptions options) {
    Map<String, Frame> firstByName = new HashMap<>();
    return frame -> firstByName.computeIfAbsent(FrameNames.full(frame, options), _ -> frame);
  }

  public FrameTable frames() {
    return frames;
  }

  public StackTable stacks() {
    return stacks;
  }

  /** The {@link FrameNames#full} name. */
  public String name(int frame) {
    return names[frame];
  }

  /** The stack of a row of the profile's samples, or {@link #LEFT_OUT}. */
  public int stackOfRow(int row) {
    return stackByRow[row];
  }

  /** The samples that have exactly this stack. */
  public long samples(int stack) {
    return samplesByStack[stack];
  }

  /** The weight of the samples that have exactly this stack, in their event's unit. */
  public long weight(int stack) {
    return weightByStack[stack];
  }

  /** All the samples that were not left out. */
  public long samples() {
    return Arrays.stream(samplesByStack).sum();
  }

  /** The weight of all the samples that were not left out. */
  public long weight() {
    return Arrays.stream(weightByStack).sum();
  }

  public long samplesLeftOut() {
    return samplesLeftOut;
  }

  /**
   * For each frame, the sum over the stacks that have it. Under recursion a stack counts each time.
   *
   * @param measure {@link #samples(int)} or {@link #weight(int)}
   */
  public double[] sumsByFrame(IntToLongFunction measure) {
    long[] byStack = new long[stacks.size()];
    double[] byFrame = new double[frames.size()];
    for (int stack = stacks.size() - 1; stack > StackTable.EMPTY; stack--) {
      byStack[stack] += measure.applyAsLong(stack);
      byStack[stacks.parent(stack)] += byStack[stack];
      byFrame[stacks.frame(stack)] += byStack[stack];
    }
    return byFrame;
  }

  /** The stacks that have samples, in order of their names from the outermost frame in. */
  public int[] sampledStacks() {
    int[] sizes = new int[stacks.size()];
    for (int stack = sizes.length - 1; stack > StackTable.EMPTY; stack--) {
      sizes[stacks.parent(stack)] += ++sizes[stack];
    }
    // Parents have smaller numbers, so each has its position before its children are placed after
    // it.
    int[] nextChildPlace = new int[sizes.length];
    int[] ordered = new int[sizes.length - 1];
    for (int stack : IndirectSort.mergesort(1, ordered.length, this::byParentThenName)) {
      int place = nextChildPlace[stacks.parent(stack)];
      ordered[place] = stack;
      nextChildPlace[stacks.parent(stack)] += sizes[stack];
      nextChildPlace[stack] = place + 1;
    }
    return IntStream.of(ordered).filter(stack -> samplesByStack[stack] > 0).toArray();
  }

  private int byParentThenName(int one, int other) {
    int byParent = Integer.compare(stacks.parent(one), stacks.parent(other));
    return byParent != 0 ? byParent : name(stacks.frame(one)).compareTo(name(stacks.frame(other)));
  }

  private static int[] shapeRows(Samples samples, StackShaper shaper, boolean byThread) {
    LongIntHashMap shaped = new LongIntHashMap();
    int[] stackByRow = new int[samples.size()];
    for (int row = 0; row < stackByRow.length; row++) {
      int thread = byThread ? samples.thread(row) : 0;
      long key = (long) thread << Integer.SIZE | samples.stack(row);
      if (!shaped.containsKey(key)) {
        shaped.put(key, shaper.shape(thread, samples.stack(row)));
      }
      stackByRow[row] = shaped.get(key);
    }
    return stackByRow;
  }
}
