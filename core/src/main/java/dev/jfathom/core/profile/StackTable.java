package dev.jfathom.core.profile;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Objects;

/**
 * Stacks as a tree in which callers are shared. A stack's number is greater than its parent's, so a
 * pass in order meets callers first.
 */
public final class StackTable {
  /** The stack with no frames, and the parent of every outermost frame. */
  public static final int EMPTY = 0;

  private static final int LEAST_GROWTH = 16;

  /** For each stack, its parent in the high half and its frame in the low half. */
  private long[] nodes = {node(EMPTY, -1)};

  private int size = 1;

  /**
   * A hash table of stack numbers with open addressing: a third of the size of a map that repeats
   * the keys.
   */
  private int[] slots = new int[1024];

  /** The stack that is the parent with one more frame on top. */
  public int push(int parent, int frame) {
    long node = node(parent, frame);
    // The new frames of a stack get consecutive numbers, and most have only one callee. So the
    // answer is often the next stack, which is in the same cache line as the parent.
    int next = parent + 1;
    return next < size && nodes[next] == node ? next : findOrAdd(node);
  }

  public int parent(int stack) {
    return (int) (nodes[Objects.checkIndex(stack, size)] >>> Integer.SIZE);
  }

  /** The innermost frame of a stack that is not {@link #EMPTY}. */
  public int frame(int stack) {
    return (int) nodes[Objects.checkIndex(stack, size)];
  }

  /** One more than the greatest stack number. */
  public int size() {
    return size;
  }

  /** Replaces the list's contents with a stack's frames, innermost first. */
  public void readFrames(int stack, IntArrayList into) {
    into.clear();
    for (int at = stack; at != EMPTY; at = parent(at)) {
      into.add(frame(at));
    }
  }

  /** For each stack but {@link #EMPTY}, the frame that it starts with. */
  public int[] outermostFrames() {
    int[] outermost = new int[size()];
    for (int stack = EMPTY + 1; stack < outermost.length; stack++) {
      outermost[stack] = parent(stack) == EMPTY ? frame(stack) : outermost[parent(stack)];
    }
    return outermost;
  }

  private static long node(int parent, int frame) {
    return (long) parent << Integer.SIZE | Integer.toUnsignedLong(frame);
  }

  private int findOrAdd(long node) {
    int mask = slots.length - 1;
    int slot = BitMixer.mixPhi(node) & mask;
    for (; slots[slot] != EMPTY; slot = (slot + 1) & mask) {
      if (nodes[slots[slot]] == node) {
        return slots[slot];
      }
    }
    if (size == nodes.length) {
      nodes = Arrays.copyOf(nodes, size + Math.max(size / 2, LEAST_GROWTH));
    }
    int stack = size++;
    nodes[stack] = node;
    slots[slot] = stack;
    if (size > slots.length / 4 * 3) {
      grow();
    }
    return stack;
  }

  private void grow() {
    slots = new int[2 * slots.length];
    int mask = slots.length - 1;
    for (int stack = EMPTY + 1; stack < size; stack++) {
      int slot = BitMixer.mixPhi(nodes[stack]) & mask;
      while (slots[slot] != EMPTY) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = stack;
    }
  }
}
