package dev.jfathom.core.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Bytes at a target's addresses. Any address may be asked for: a bad one gives a short read. */
@FunctionalInterface
public interface Memory {
  /** Copies bytes up to the first unreadable one, and returns how many that was. */
  int read(long address, byte[] into, int offset, int length);

  /**
   * The bytes of a segment, from address 0 on. A mapped file that has been truncated reads short.
   */
  static Memory of(MemorySegment bytes) {
    return (address, into, offset, length) -> {
      long count = address < 0 ? 0 : Math.min(length, bytes.byteSize() - address);
      try {
        if (count > 0) {
          MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, address, into, offset, (int) count);
        }
        return (int) Math.max(0, count);
      } catch (InternalError truncatedWhileMapped) {
        return 0;
      }
    };
  }

  /** Reads every range of the batch, in one round trip where the source can. */
  default void read(ReadBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      int length = batch.length(i);
      batch.setComplete(i, read(batch.address(i), batch.data(), batch.offset(i), length) == length);
    }
  }
}
