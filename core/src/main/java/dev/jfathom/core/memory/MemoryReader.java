package dev.jfathom.core.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Typed reads through a small cache, so that following pointers costs few round trips.
 *
 * <p>An unreadable integer reads as 0, which ends a chain of pointers just as null does. The cache
 * is valid only while the target's memory does not change: call {@link #forget()} before reading
 * anything that may have changed.
 */
public final class MemoryReader implements Memory {
  /**
   * The bytes in a cache line. This divides every page size, so a line is readable either whole or
   * not at all.
   */
  private static final int LINE_SIZE = 1024;

  private static final int LINES = 128;
  private static final long EMPTY = -1;

  /** Fields of a null pointer lie below this address. */
  private static final long NULL_PAGE_END = 4096;

  private final Memory source;
  private final int wordSize;
  private final long[] lineAddresses = new long[LINES];
  private final int[] lineLengths = new int[LINES];
  private final byte[] lines = new byte[LINES * LINE_SIZE];
  private final byte[] scratch = new byte[Long.BYTES];
  private int failures;

  public MemoryReader(Memory source, int wordSize) {
    this.source = source;
    this.wordSize = wordSize;
    Arrays.fill(lineAddresses, EMPTY);
  }

  public int wordSize() {
    return wordSize;
  }

  /**
   * Counts the unbatched reads that failed, except those through a null pointer. If the count
   * changed while a result was computed, the result may be based on a 0 or null that is not really
   * in the target.
   */
  public int failures() {
    return failures;
  }

  /**
   * Resets the failure count to an earlier value, for a caller that used none of the failed reads.
   */
  public void discardFailuresSince(int earlier) {
    failures = earlier;
  }

  public void forget() {
    Arrays.fill(lineAddresses, EMPTY);
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    int count = copy(address, into, offset, length);
    noteRead(address, count == length);
    return count;
  }

  private void noteRead(long address, boolean whole) {
    failures += whole || Long.compareUnsigned(address, NULL_PAGE_END) < 0 ? 0 : 1;
  }

  private int copy(long address, byte[] into, int offset, int length) {
    if (length > LINE_SIZE) {
      return source.read(address, into, offset, length);
    }
    int done = 0;
    while (done < length) {
      int within = (int) (address + done) & (LINE_SIZE - 1);
      int line = load(address + done - within);
      int count = Math.min(length - done, lineLengths[line] - within);
      if (count <= 0) {
        break;
      }
      System.arraycopy(lines, line * LINE_SIZE + within, into, offset + done, count);
      done += count;
    }
    return done;
  }

  /** Bypasses the cache. */
  @Override
  public void read(ReadBatch batch) {
    source.read(batch);
  }

  /** An unsigned integer that is 1, 2, 4 or 8 bytes wide. */
  public long unsigned(long address, int width) {
    return read(address, scratch, 0, width) == width ? Bytes.unsigned(scratch, 0, width) : 0;
  }

  public long word(long address) {
    return unsigned(address, wordSize);
  }

  public int u8(long address) {
    return (int) unsigned(address, 1);
  }

  public int u16(long address) {
    return (int) unsigned(address, 2);
  }

  public int s32(long address) {
    return (int) unsigned(address, 4);
  }

  /** The bytes, or null unless all can be read. The caller bounds the length. */
  public byte @Nullable [] bytes(long address, int length) {
    byte[] bytes = new byte[length];
    return read(address, bytes, 0, length) == length ? bytes : null;
  }

  /** A C string, or null if it is unreadable or has no end within the limit. */
  public @Nullable String string(long address, int limit) {
    byte[] bytes = new byte[limit];
    int length = copy(address, bytes, 0, limit);
    for (int i = 0; i < length; i++) {
      if (bytes[i] == 0) {
        return new String(bytes, 0, i, UTF_8);
      }
    }
    noteRead(address, length == limit);
    return null;
  }

  private int load(long lineAddress) {
    long number = lineAddress / LINE_SIZE;
    int line = (int) (number ^ number >>> 7 ^ number >>> 14) & (LINES - 1);
    if (lineAddresses[line] != lineAddress) {
      lineAddresses[line] = lineAddress;
      lineLengths[line] = source.read(lineAddress, lines, line * LINE_SIZE, LINE_SIZE);
    }
    return line;
  }
}
