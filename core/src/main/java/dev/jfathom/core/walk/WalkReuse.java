package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Registers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Lets each walk reuse the unchanged outer part of the same thread's last one. */
final class WalkReuse {
  /**
   * How many threads' last walks are kept. Threads whose ids collide share a slot, and then reuse
   * less.
   */
  private static final int SLOTS = 64;

  /** Once the kept stacks take this much, they are all dropped. */
  private static final long MAX_BYTES = 64 << 20;

  private final @Nullable LastWalk[] byThread = new LastWalk[SLOTS];
  private long generation;
  private long keptBytes;

  // The present walk.
  private @Nullable LastWalk last;
  private long[] checkpoints = new long[64 * LastWalk.WORDS];
  private int words;
  private int outerFrames;
  private boolean isOn;

  /** Drops the earlier walks, because the cached code behind them must be checked again. */
  void forget() {
    generation++;
  }

  void begin(StackSnapshot snapshot, boolean isWanted) {
    isOn = isWanted;
    words = 0;
    outerFrames = 0;
    LastWalk known = byThread[snapshot.tid() & (SLOTS - 1)];
    last = known != null && known.begin(snapshot, generation) ? known : null;
    snapshot.startCountingReads();
  }

  /**
   * Rules out reuse of the present walk, which has met something that makes it depend on more than
   * its frames and its stack.
   */
  void giveUp() {
    isOn = false;
  }

  /** Takes a frame at a return address, and returns whether the rest of the walk is known. */
  boolean knowsRest(Registers frame, WalkedStack walk, StackSnapshot snapshot) {
    if (!isOn || walk.onVirtualThread() || walk.guessed()) {
      return false;
    }
    if (words == checkpoints.length) {
      checkpoints = Arrays.copyOf(checkpoints, 2 * words);
    }
    LastWalk.describe(frame, walk.depth(), checkpoints, words);
    int outer = last == null ? LastWalk.NO_MATCH : last.match(checkpoints, words, snapshot);
    if (outer > 0 && walk.depth() + outer < Walker.MAX_DEPTH) {
      outerFrames = outer;
      return true;
    }
    words += LastWalk.WORDS;
    return false;
  }

  /** Adds the known frames to a walk whose caches were valid, and keeps it if it is complete. */
  void end(StackSnapshot snapshot, WalkedStack walk) {
    if (!isOn || walk.stopReason() != StopReason.ROOT || walk.onVirtualThread() || walk.guessed()) {
      return;
    }
    int slot = snapshot.tid() & (SLOTS - 1);
    LastWalk kept = byThread[slot];
    if (kept == null) {
      kept = new LastWalk();
      byThread[slot] = kept;
    }
    keptBytes -= kept.capacity();
    kept.update(snapshot, walk, outerFrames, checkpoints, words);
    kept.generation = generation;
    keptBytes += kept.capacity();
    if (keptBytes > MAX_BYTES) {
      Arrays.fill(byThread, null);
      keptBytes = 0;
    }
  }

  /** Whether the present walk has ended early, and lacks its outer frames until {@link #end}. */
  boolean hasMatched() {
    return outerFrames > 0;
  }
}
