package dev.jfathom.formats.jfr;

import java.nio.ByteBuffer;

/**
 * The start of a chunk, which says where its parts are and when it was recorded.
 *
 * @param size of the whole chunk; the offsets count from its start too
 * @param startNanos since the epoch
 */
public record ChunkHeader(
    long size,
    long constantsOffset,
    long metadataOffset,
    long startNanos,
    long durationNanos,
    long startTicks,
    long ticksPerSecond) {
  public static final int BYTES = 68;
  public static final int MAGIC = 'F' << 24 | 'L' << 16 | 'R' << 8;
  public static final short MAJOR_VERSION = 2;
  public static final long NANOS_PER_SECOND = 1_000_000_000;

  private static final short MINOR_VERSION = 0;
  private static final int COMPRESSED_INTEGERS = 1;

  /** Reads from a buffer that is positioned after the magic number and the two version fields. */
  public static ChunkHeader read(ByteBuffer in) {
    return new ChunkHeader(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong());
  }

  public void write(ByteBuffer out) {
    out.putInt(MAGIC).putShort(MAJOR_VERSION).putShort(MINOR_VERSION);
    out.putLong(size).putLong(constantsOffset).putLong(metadataOffset);
    out.putLong(startNanos).putLong(durationNanos).putLong(startTicks).putLong(ticksPerSecond);
    out.putInt(COMPRESSED_INTEGERS);
  }

  /** False if the chunk's writer has not yet filled in the header's offsets and times. */
  public boolean isFilledIn() {
    return metadataOffset >= BYTES
        && metadataOffset < size
        && ticksPerSecond > 0
        && startNanos >= 0
        && durationNanos >= 0
        && startNanos + durationNanos >= 0;
  }

  public long nanos(long ticks) {
    return ticksPerSecond == NANOS_PER_SECOND
        ? ticks
        : Math.round((double) ticks * NANOS_PER_SECOND / ticksPerSecond);
  }
}
