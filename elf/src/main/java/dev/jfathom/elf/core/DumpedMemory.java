package dev.jfathom.elf.core;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.file.Segment;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The memory that is in the core file itself. What it lacks was either left out by the writer, or
 * lost when the file was cut short. The kernel lists what it leaves out, and gdb does not.
 */
final class DumpedMemory implements Memory {
  private final MemorySegment file;
  private final NavigableMap<Long, Segment> segments = new TreeMap<>();

  DumpedMemory(MemorySegment file, List<Segment> all) {
    this.file = file;
    for (Segment segment : all) {
      boolean sound = (segment.offset() | segment.fileSize() | segment.memorySize()) >= 0;
      if (segment.type() == Segment.LOAD && sound && segment.memorySize() > 0) {
        segments.put(segment.address(), segment);
      }
    }
  }

  /** Stops at the end of a segment. */
  @Override
  public int read(long address, byte[] into, int offset, int length) {
    Segment segment = segmentAt(address);
    if (segment == null) {
      return 0;
    }
    long within = address - segment.address();
    long present = Math.min(segment.fileSize(), Math.max(0, file.byteSize() - segment.offset()));
    return copy(file, segment.offset() + within, into, offset, Math.min(length, present - within));
  }

  /** Whether the writer meant to put this byte into the file. */
  boolean wasWritten(long address) {
    Segment segment = segmentAt(address);
    return segment != null && segment.loads(address);
  }

  /** The segment that covers an address, whether or not its bytes are in the file. */
  @Nullable Segment segmentAt(long address) {
    Map.Entry<Long, Segment> below = segments.floorEntry(address);
    return below != null
            && Long.compareUnsigned(address - below.getKey(), below.getValue().memorySize()) < 0
        ? below.getValue()
        : null;
  }

  /** How many bytes lie between an address and the start of the next segment. */
  long distanceToNext(long address) {
    Long next = segments.higherKey(address);
    return next == null ? Long.MAX_VALUE : next - address;
  }

  /** Copies what a mapped file has of a range, and returns how much that was. */
  static int copy(MemorySegment from, long position, byte[] into, int offset, long length) {
    return Memory.of(from).read(position, into, offset, Math.clamp(length, 0, Integer.MAX_VALUE));
  }
}
