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
 * Counts the passes of the code cache sweeper (up to JDK 19) in a stripped VM, where the sweeper's
 * own counter cannot be found. Each pass decrements the hotness counter of every compiled method
 * that is in use and not on a stack (sweeper.cpp), so this class watches the first few methods that
 * the sweeper visits.
 */
final class SweepWatch {
  private static final int WATCHED = 16;

  /**
   * The least number of compiled methods to watch. With fewer, all of them might be on a stack, and
   * a pass of the sweeper would go unnoticed.
   */
  private static final int ENOUGH = 12;

  /**
   * How many blocks are searched for methods to watch. It is large because an unsegmented code
   * cache starts with stubs and adapters.
   */
  private static final int SEARCHED_BLOCKS = 5000;

  private static final long SEARCH_NANOS = 100_000_000;

  /** The number of passes to assume when they could not be counted. Two are enough to free code. */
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

  /**
   * The number of passes since the first call. A pass that spans two calls can be counted twice.
   */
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
    // Passes may be missed while too few methods are watched, so add some when such a period begins
    // and again when it ends.
    boolean missedPasses = wasBlind ? !isBlind() : inUse < ENOUGH;
    passes += missedPasses ? UNKNOWN_PASSES : greatestFall;
    return passes;
  }

  /** Whether the VM has too few compiled methods for its passes to be counted. */
  boolean isBlind() {
    return headers.size() < ENOUGH;
  }

  /**
   * A method that is chosen again keeps its last reading, so that no pass is lost during the
   * search.
   */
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
