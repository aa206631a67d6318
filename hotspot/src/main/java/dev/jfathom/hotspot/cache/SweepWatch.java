package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.SweeperLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import java.util.Arrays;

/**
 * Notices the passes of the code cache sweeper (up to JDK 19) in a stripped VM, where its own count
 * cannot be found. Each pass lowers the hotness counter of every compiled method that is in use and
 * not on a stack, so a few of those are watched. Running code is freed only after a whole pass
 * (sweeper.cpp).
 */
final class SweepWatch {
  /** Enough that some of them are not on a stack. */
  private static final int WATCHED = 16;

  /** The first blocks of an unsegmented cache are stubs and adapters. */
  private static final int SEARCHED_BLOCKS = 5000;

  private static final long SEARCH_NANOS = 100_000_000;

  private final MemoryReader memory;
  private final CodeLayout code;
  private final SweeperLayout sweeper;
  private final ReadBatch batch = new ReadBatch();
  private long[] blobs = {};
  private Witness hotness = new Witness(0);
  private long searchedNanos = ReuseWatch.NEVER;

  SweepWatch(MemoryReader memory, VmLayout vm, SweeperLayout sweeper) {
    this.memory = memory;
    this.code = vm.code();
    this.sweeper = sweeper;
  }

  /** Returns whether the sweeper may have run since the last call. */
  boolean poll(long now) {
    if (batch.size() > 0) {
      memory.read(batch);
      hotness.compare(batch, 0);
    }
    boolean swept = hotness.isStale();
    boolean needsMore = blobs.length < WATCHED && now - searchedNanos > SEARCH_NANOS;
    if (swept || needsMore) {
      watchAgain(now);
    }
    return swept;
  }

  private void watchAgain(long now) {
    memory.forget();
    if (blobs.length < WATCHED || !Arrays.stream(blobs).allMatch(this::isInUse)) {
      blobs =
          code.firstBlobs(memory, SEARCHED_BLOCKS).filter(this::isInUse).limit(WATCHED).toArray();
      searchedNanos = now;
    }
    hotness = new Witness(0);
    for (long blob : blobs) {
      hotness.watch(memory, blob - code.blockHeaderSize, code.blockUsed);
      hotness.watch(memory, blob, sweeper.state());
      hotness.watch(memory, blob, sweeper.hotness());
    }
    batch.clear();
    hotness.addRanges(batch);
  }

  private boolean isInUse(long blob) {
    return code.blockUsed.read(memory, blob - code.blockHeaderSize) == 1
        && code.isCompiledMethod(memory, blob)
        && sweeper.state().read(memory, blob) == SweeperLayout.IN_USE;
  }
}
