package dev.jfathom.hotspot.meta;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.hotspot.cache.CacheGuard;

/** What is kept of one Method: enough to name its frames without reading the target again. */
public final class JavaMethod {
  public static final int NO_BYTECODE = -1;

  private static final int KIND_BITS = 4;

  final CacheGuard guard;
  private final Routine routine;
  private final boolean isNative;
  private final long bytecodeStart;
  private final int bytecodeLength;
  private final LineTable lines;
  private final SourceMap sourceMap;
  private final IntIntHashMap frameIds = new IntIntHashMap(2);

  JavaMethod(
      CacheGuard guard,
      Routine routine,
      boolean isNative,
      long bytecodeStart,
      int bytecodeLength,
      LineTable lines,
      SourceMap sourceMap) {
    this.guard = guard;
    this.routine = routine;
    this.isNative = isNative;
    this.bytecodeStart = bytecodeStart;
    this.bytecodeLength = bytecodeLength;
    this.lines = lines;
    this.sourceMap = sourceMap;
  }

  public boolean isNative() {
    return isNative;
  }

  /**
   * The index of the bytecode at an address, or {@link #NO_BYTECODE} if it is not this method's.
   */
  public int bytecodeIndexAt(long address) {
    long index = address - bytecodeStart;
    return index >= 0 && index < bytecodeLength ? (int) index : NO_BYTECODE;
  }

  /** The number of this method's frame at a bytecode. An index outside the method gives no line. */
  @SuppressWarnings("EnumOrdinal") // only a key within this object
  public int frameId(FrameTable frames, FrameKind kind, int bytecodeIndex) {
    int index = bytecodeIndexAt(bytecodeStart + bytecodeIndex);
    int key = index << KIND_BITS | kind.ordinal();
    int id = frameIds.getOrDefault(key, -1);
    if (id < 0) {
      id = frames.intern(frameAt(kind, index));
      frameIds.put(key, id);
    }
    return id;
  }

  private Frame frameAt(FrameKind kind, int bytecodeIndex) {
    int line = lines.lineAt(bytecodeIndex);
    SourceMap.Place place = sourceMap.placeOf(line);
    if (place == null) {
      return new Frame(FrameRuntime.JAVA, kind, routine, line, bytecodeIndex);
    }
    // Kotlin can inline a lambda into a method of a class that another file defines.
    Routine inFile =
        place.file().equals(routine.sourceFile())
            ? routine
            : new Routine(routine.owner(), routine.name(), routine.signature(), place.file());
    return new Frame(FrameRuntime.JAVA, kind, inFile, place.line(), bytecodeIndex);
  }

  public Routine routine() {
    return routine;
  }
}
