package dev.jfathom.recorder.source;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.walk.StackSnapshot;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Stacks in one buffer, in blocks that end at round addresses. A block that has not changed since
 * the thread's last stack is stored once; at a high rate that is nearly all of them.
 *
 * <pre>
 * start, length, end of this record, for each block where its bytes are, the new blocks
 * </pre>
 */
final class StackBlocks {
  private static final int BLOCK = 1024;

  private static final int LENGTH_AT = 8;
  private static final int END_AT = 12;
  private static final int PLACES_AT = 16;
  private static final int NONE = -1;

  private final ByteBuffer bytes;
  private final byte[] stored;
  private final IntIntHashMap lastOfThread = new IntIntHashMap();

  /** Reads and writes at the position of a buffer that wraps the whole array. */
  StackBlocks(ByteBuffer bytes, byte[] stored) {
    this.bytes = bytes;
    this.stored = stored;
  }

  /** What a stack takes if none of it is shared. */
  static int roomFor(StackSnapshot snapshot) {
    int length = snapshot.stackLength();
    return PLACES_AT + blockCount(snapshot.stackStart(), length) * Integer.BYTES + length;
  }

  void write(StackSnapshot snapshot) {
    long start = snapshot.stackStart();
    int length = snapshot.stackLength();
    byte[] stack = snapshot.stackBytes();
    int record = bytes.position();
    int last = lastOfThread.getOrDefault(snapshot.tid(), NONE);
    lastOfThread.put(snapshot.tid(), record);

    int entry = record + PLACES_AT;
    bytes.position(entry + blockCount(start, length) * Integer.BYTES);
    for (int done = 0; done < length; entry += Integer.BYTES) {
      int size = sizeOfBlock(start + done, length - done);
      int place = last == NONE || size < BLOCK ? NONE : placeOfWholeBlock(last, start + done);
      if (place == NONE || !Arrays.equals(stored, place, place + size, stack, done, done + size)) {
        place = bytes.position();
        bytes.put(stack, done, size);
      }
      bytes.putInt(entry, place);
      done += size;
    }
    bytes.putLong(record, start).putInt(record + LENGTH_AT, length);
    bytes.putInt(record + END_AT, bytes.position());
  }

  void read(StackSnapshot into) {
    long start = bytes.getLong();
    int length = bytes.getInt();
    int end = bytes.getInt();
    byte[] stack = into.prepareStack(start, length);
    for (int done = 0; done < length; ) {
      int size = sizeOfBlock(start + done, length - done);
      System.arraycopy(stored, bytes.getInt(), stack, done, size);
      done += size;
    }
    bytes.position(end);
  }

  /** Call when the buffer is emptied. */
  void forget() {
    lastOfThread.clear();
  }

  private int placeOfWholeBlock(int record, long address) {
    long start = bytes.getLong(record);
    long offset = address - start;
    if (offset < 0 || offset > bytes.getInt(record + LENGTH_AT) - BLOCK) {
      return NONE;
    }
    return bytes.getInt(record + PLACES_AT + blockCount(start, (int) offset) * Integer.BYTES);
  }

  private static int blockCount(long start, int length) {
    return length == 0 ? 0 : Math.ceilDiv(offsetInBlock(start) + length, BLOCK);
  }

  private static int sizeOfBlock(long address, int left) {
    return Math.min(left, BLOCK - offsetInBlock(address));
  }

  private static int offsetInBlock(long address) {
    return (int) address & (BLOCK - 1);
  }
}
