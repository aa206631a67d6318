package dev.jfathom.core.profile;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.IntArrayList;

/**
 * Stacks as a tree in which callers are shared. A stack's number is greater than its parent's, so a
 * pass in order meets callers first.
 */
public final class StackTable {
  /** The stack with no frames, and the parent of every outermost frame. */
  public static final int EMPTY = 0;

  private final IntArrayList parents = IntArrayList.from(EMPTY);
  private final IntArrayList frames = IntArrayList.from(-1);

  /** Open addressing over stack numbers: a third of the size of a map that repeats the keys. */
  private int[] slots = new int[1024];

  /** The stack that is the parent with one more frame on top. */
  public int push(int parent, int frame) {
    int slot = find(parent, frame);
    int stack = slots[slot];
    if (stack == EMPTY) {
      stack = size();
      slots[slot] = stack;
      parents.add(parent);
      frames.add(frame);
      if (size() > slots.length / 4 * 3) {
        grow();
      }
    }
    return stack;
  }

  public int parent(int stack) {
    return parents.get(stack);
  }

  /** The innermost frame of a stack that is not {@link #EMPTY}. */
  public int frame(int stack) {
    return frames.get(stack);
  }

  /** One more than the greatest stack number. */
  public int size() {
    return parents.size();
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

  private int find(int parent, int frame) {
    int mask = slots.length - 1;
    int slot = BitMixer.mixPhi((long) parent << 32 | frame) & mask;
    while (slots[slot] != EMPTY && (parent(slots[slot]) != parent || frame(slots[slot]) != frame)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    slots = new int[2 * slots.length];
    for (int stack = 1; stack < size(); stack++) {
      slots[find(parent(stack), frame(stack))] = stack;
    }
  }
}
