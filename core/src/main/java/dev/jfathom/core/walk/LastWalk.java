package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Registers;
import java.util.Arrays;

/**
 * One thread's last complete walk. The outer part of a stack seldom changes between samples, so the
 * next walk can end at the first frame from which the registers and the stack's bytes are the same.
 * Everything here is in order from the root.
 */
final class LastWalk {
  static final int NO_MATCH = -1;

  // A checkpoint is a physical frame at a return address: its registers, and how many frames lie
  // from it to the root.
  private static final int SP = 0;
  private static final int PC = 1;
  private static final int OTHER_REGISTERS = 2;
  private static final int DEPTH = 3;
  static final int WORDS = 4;

  int tid;

  /** The walker's count of the times that its caches may have changed. */
  long generation = -1;

  private long timeNanos;
  private long stackEnd;
  private long[] checkpoints = {};
  private int checkpointWords;
  private int[] frames = {};
  private int launcherFrames;

  /**
   * The stack's bytes from sp to {@link #top}, at the array's end so that outer frames keep their
   * place.
   */
  private byte[] bytes = {};

  /** The first address past the words that the walk has read. */
  private long top;

  /** In the present walk, the index of the next checkpoint to compare. */
  private int candidate;

  /** The address of the last difference that was found. No frame at or below it can match. */
  private long differsAt;

  /** Describes a frame at an index of the array, with the number of frames that it has called. */
  static void describe(Registers frame, int innerFrames, long[] into, int at) {
    into[at + SP] = frame.sp();
    into[at + PC] = frame.pc();
    into[at + OTHER_REGISTERS] = frame.digest();
    into[at + DEPTH] = innerFrames;
  }

  int capacity() {
    return bytes.length;
  }

  /** Prepares for the walk of another snapshot, and returns whether this one can serve it. */
  boolean begin(StackSnapshot snapshot, long presentGeneration) {
    candidate = checkpointWords - WORDS;
    differsAt = 0;
    return generation == presentGeneration
        && tid == snapshot.tid()
        && stackEnd == snapshot.stackEnd()
        && timeNanos <= snapshot.timeNanos();
  }

  /**
   * Finds the checkpoint from which the walk would go on as the last one did. Frames must come
   * innermost first.
   *
   * @return how many frames lie from it to the root, or {@link #NO_MATCH}
   */
  int match(long[] described, int at, StackSnapshot snapshot) {
    long sp = described[at + SP];
    while (candidate >= 0 && checkpoints[candidate + SP] < sp) {
      candidate -= WORDS;
    }
    if (candidate < 0
        || sp <= differsAt
        || sp < snapshot.stackStart()
        || checkpoints[candidate + SP] != sp
        || checkpoints[candidate + PC] != described[at + PC]
        || checkpoints[candidate + OTHER_REGISTERS] != described[at + OTHER_REGISTERS]) {
      return NO_MATCH;
    }
    int length = (int) Math.max(0, top - sp);
    int from = (int) (sp - snapshot.stackStart());
    int equal =
        Arrays.mismatch(
            snapshot.stackBytes(), from, from + length, bytes, bytes.length - length, bytes.length);
    if (equal >= 0) {
      differsAt = sp + equal;
      return NO_MATCH;
    }
    return (int) checkpoints[candidate + DEPTH];
  }

  /**
   * Becomes the walk that has just ended, and completes its result.
   *
   * @param outerFrames what {@link #match} has returned, or 0 if the walk went to the root itself
   * @param described the checkpoints before the match, innermost first
   */
  void update(
      StackSnapshot snapshot, WalkedStack walk, int outerFrames, long[] described, int words) {
    boolean isMatched = outerFrames > 0;
    int depth = outerFrames + walk.depth();
    long sameFrom = isMatched ? checkpoints[candidate + SP] : Long.MAX_VALUE;
    checkpointWords = isMatched ? candidate + WORDS : 0;
    if (checkpoints.length < checkpointWords + words) {
      checkpoints = Arrays.copyOf(checkpoints, 2 * (checkpointWords + words));
    }
    for (int at = words - WORDS; at >= 0; at -= WORDS, checkpointWords += WORDS) {
      checkpoints[checkpointWords + SP] = described[at + SP];
      checkpoints[checkpointWords + PC] = described[at + PC];
      checkpoints[checkpointWords + OTHER_REGISTERS] = described[at + OTHER_REGISTERS];
      checkpoints[checkpointWords + DEPTH] = depth - described[at + DEPTH];
    }

    if (walk.runtimeDepth() > 0) {
      launcherFrames = depth - walk.runtimeDepth();
    } else if (!isMatched || launcherFrames >= outerFrames) {
      launcherFrames = NO_MATCH;
    }
    frames = frames.length < depth ? Arrays.copyOf(frames, 2 * depth) : frames;
    walk.appendTo(frames, outerFrames, launcherFrames == NO_MATCH ? 0 : depth - launcherFrames);

    keepBytes(
        snapshot, isMatched ? Math.max(top, snapshot.readEnd()) : snapshot.readEnd(), sameFrom);
    tid = snapshot.tid();
    timeNanos = snapshot.timeNanos();
    stackEnd = snapshot.stackEnd();
  }

  private void keepBytes(StackSnapshot snapshot, long newTop, long sameFrom) {
    int length = (int) (newTop - snapshot.stackStart());
    boolean keepsOuter = newTop == top && length <= bytes.length;
    if (length > bytes.length) {
      bytes = new byte[length + length / 2];
    }
    top = newTop;
    int changed = keepsOuter ? (int) (Math.min(sameFrom, top) - snapshot.stackStart()) : length;
    System.arraycopy(snapshot.stackBytes(), 0, bytes, bytes.length - length, changed);
  }
}
