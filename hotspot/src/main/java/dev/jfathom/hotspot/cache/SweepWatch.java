package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.hotspot.layout.CodeLayout;
import dev.jfathom.hotspot.layout.Field;
import dev.jfathom.hotspot.layout.SweeperLayout;
import dev.jfathom.hotspot.layout.VmLayout;

/**
 * Counts the passes of the code cache sweeper (up to JDK 19) in a stripped VM, where its own count
 * cannot be found. Each pass takes 1 from the hotness counter of every compiled method that is in
 * use and not on a stack (sweeper.cpp), so the first few methods that it visits are watched.
 */
final class SweepWatch {
  private static final int WATCHED = 16;

  /** Fewer methods than this may all be on a stack. */
  private static final int ENOUGH = 12;

  /** The first blocks of an unsegmented cache are stubs and adapters. */
  private static final int SEARCHED_BLOCKS = 5000;

  private static final long SEARCH_NANOS = 100_000_000;

  /** Assumed when too few methods were watched to tell. It is enough to free code. */
  private static final int UNKNOWN_PASSES = 2;

  private final MemoryReader memory;
  private final CodeLayout code;
  private final SweeperLayout sweeper;
  private final Field compileId;
  private final int headerBytes;
  private final ReadBatch headers = new ReadBatch();
  private final int[] compileIds = new int[WATCHED];
  private final int[] hotness = new int[WATCHED];
  private long searchedNanos = ReuseWatch.NEVER;
  private long passes;

  SweepWatch(MemoryReader memory, VmLayout vm, SweeperLayout sweeper) {
    this.memory = memory;
    this.code = vm.code();
    this.sweeper = sweeper;
    compileId = vm.nmethod().compileId;
    int lastField =
        Math.max(
            compileId.offset(), Math.max(sweeper.state().offset(), sweeper.hotness().offset()));
    headerBytes = code.blockHeaderSize + lastField + Integer.BYTES;
  }

  /** The passes since the first call. One that spans two calls can be counted twice. */
  long passes(long now) {
    memory.read(headers);
    int inUse = 0;
    int greatestFall = 0;
    for (int i = 0; i < headers.size(); i++) {
      if (isStillInUse(i)) {
        inUse++;
        greatestFall = Math.max(greatestFall, hotness[i] - inBlob(i, sweeper.hotness()));
        hotness[i] = inBlob(i, sweeper.hotness());
      }
    }
    boolean wasBlind = isBlind();
    if (inUse < headers.size() || (inUse < WATCHED && now - searchedNanos > SEARCH_NANOS)) {
      searchedNanos = now;
      chooseMethods();
    }
    // Passes that may have gone uncounted are added when that time begins and when it ends.
    boolean missedPasses = wasBlind ? !isBlind() : inUse < ENOUGH;
    passes += missedPasses ? UNKNOWN_PASSES : greatestFall;
    return passes;
  }

  /** Whether the VM has too few compiled methods for its passes to be counted. */
  boolean isBlind() {
    return headers.size() < ENOUGH;
  }

  /** A method that stays keeps its last reading, so that no pass is lost during the search. */
  private void chooseMethods() {
    IntIntHashMap lastHotness = new IntIntHashMap();
    for (int i = 0; i < headers.size(); i++) {
      lastHotness.put(compileIds[i], hotness[i]);
    }
    memory.forget();
    headers.clear();
    for (long blob :
        code.firstBlobs(memory, SEARCHED_BLOCKS).filter(this::isInUse).limit(WATCHED).toArray()) {
      int i = headers.add(blob - code.blockHeaderSize, headerBytes);
      compileIds[i] = compileId.readInt(memory, blob);
      hotness[i] = lastHotness.getOrDefault(compileIds[i], sweeper.hotness().readInt(memory, blob));
    }
  }

  private boolean isInUse(long blob) {
    return code.blockUsed.read(memory, blob - code.blockHeaderSize) == 1
        && code.isCompiledMethod(memory, blob)
        && sweeper.state().read(memory, blob) == SweeperLayout.IN_USE;
  }

  private boolean isStillInUse(int method) {
    return headers.isComplete(method)
        && value(headers.offset(method), code.blockUsed) == 1
        && inBlob(method, compileId) == compileIds[method]
        && inBlob(method, sweeper.state()) == SweeperLayout.IN_USE;
  }

  private int inBlob(int method, Field field) {
    return value(headers.offset(method) + code.blockHeaderSize, field);
  }

  private int value(int structure, Field field) {
    return (int) Bytes.unsigned(headers.data(), structure + field.offset(), field.width());
  }
}
