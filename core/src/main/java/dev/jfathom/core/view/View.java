package dev.jfathom.core.view;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntStack;
import com.carrotsearch.hppc.LongArrayList;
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

  private static final int UNSEEN = -2;

  private final FrameTable frames;
  private final StackTable stacks;
  private final String[] names;
  private final Samples rows;
  private final boolean byThread;

  /** The view's stack for each recorded stack and thread. Nothing is kept for each row. */
  private final LongIntHashMap shaped = new LongIntHashMap();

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
    rows = profile.samples();
    byThread = options.splits();
    frames = shaper.frames;
    stacks = shaper.stacks;
    LongArrayList counts = new LongArrayList();
    LongArrayList weights = new LongArrayList();
    long leftOut = 0;
    for (int row = 0; row < rows.size(); row++) {
      long key = keyOf(rows.thread(row), rows.stack(row));
      int stack = shaped.getOrDefault(key, UNSEEN);
      if (stack == UNSEEN) {
        stack = shaper.shape(byThread ? rows.thread(row) : 0, rows.stack(row));
        shaped.put(key, stack);
        counts.resize(stacks.size());
        weights.resize(stacks.size());
      }
      if (stack == LEFT_OUT) {
        leftOut += rows.count(row);
      } else {
        counts.buffer[stack] += rows.count(row);
        weights.buffer[stack] += rows.weight(row);
      }
    }
    samplesByStack = Arrays.copyOf(counts.buffer, stacks.size());
    weightByStack = Arrays.copyOf(weights.buffer, stacks.size());
    samplesLeftOut = leftOut;
    names = new String[frames.size()];
    Arrays.setAll(names, frame -> FrameNames.full(frames.get(frame), options));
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
    return stackOf(rows.thread(row), rows.stack(row));
  }

  /** As {@link #stackOfRow}, for a thread and a stack that some row has. */
  public int stackOf(int thread, int recorded) {
    return shaped.get(keyOf(thread, recorded));
  }

  /** Whether any row is {@link #LEFT_OUT}. */
  public boolean leavesOutRows() {
    return shaped.values().contains(LEFT_OUT);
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
    // The children of a stack are children[firstChild[stack]] up to the next stack's first child.
    int[] firstChild = new int[stacks.size() + 1];
    for (int stack = StackTable.EMPTY + 1; stack < stacks.size(); stack++) {
      firstChild[stacks.parent(stack)]++;
    }
    for (int stack = StackTable.EMPTY + 1; stack < firstChild.length; stack++) {
      firstChild[stack] += firstChild[stack - 1];
    }
    int[] children = new int[stacks.size() - 1];
    for (int stack = stacks.size() - 1; stack > StackTable.EMPTY; stack--) {
      children[--firstChild[stacks.parent(stack)]] = stack;
    }
    int[] ranks = nameRanks();
    IntArrayList sampled = new IntArrayList();
    IntStack pending = IntStack.from(StackTable.EMPTY);
    while (!pending.isEmpty()) {
      int stack = pending.pop();
      if (samplesByStack[stack] > 0) {
        sampled.add(stack);
      }
      long[] byName = new long[firstChild[stack + 1] - firstChild[stack]];
      for (int index = 0; index < byName.length; index++) {
        int child = children[firstChild[stack] + index];
        byName[index] = (long) ranks[stacks.frame(child)] << Integer.SIZE | child;
      }
      if (byName.length > 1) {
        Arrays.sort(byName);
      }
      for (int index = byName.length - 1; index >= 0; index--) {
        pending.push((int) byName[index]);
      }
    }
    return sampled.toArray();
  }

  /** For each frame, a number that orders it by name. Equal names have equal numbers. */
  private int[] nameRanks() {
    int[] byName =
        IndirectSort.mergesort(0, names.length, (one, other) -> names[one].compareTo(names[other]));
    int[] ranks = new int[names.length];
    for (int place = 1; place < byName.length; place++) {
      int previous = byName[place - 1];
      ranks[byName[place]] = names[byName[place]].equals(names[previous]) ? ranks[previous] : place;
    }
    return ranks;
  }

  private long keyOf(int thread, int recorded) {
    return (byThread ? (long) thread << Integer.SIZE : 0) | recorded;
  }
}
