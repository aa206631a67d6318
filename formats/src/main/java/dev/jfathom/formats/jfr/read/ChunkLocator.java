package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.formats.jfr.ChunkHeader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the complete chunks of a file, including those after a damaged or truncated part. */
final class ChunkLocator {
  private static final int MAX_CHUNK_BYTES = 1 << 30;
  private static final int BLOCK_BYTES = 1 << 16;

  /**
   * A chunk's place in the file.
   *
   * @param isFinished false if the JDK was still adding to it
   */
  record Located(long offset, ChunkHeader header, boolean isFinished) {
    long end() {
      return offset + header.size();
    }
  }

  private final FileChannel file;
  private final long length;
  private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);

  /** The offset that the last search found. A later search that starts before it reuses it. */
  private long found = -1;

  ChunkLocator(FileChannel file) throws IOException {
    this.file = file;
    length = file.size();
  }

  /**
   * The chunks in order of time, since files can be concatenated in any order.
   *
   * @param problems told of bytes that belong to no chunk
   */
  List<Located> locate(Consumer<Detail> problems) throws IOException {
    List<Located> chunks = new ArrayList<>();
    long offset = 0;
    long skipped = 0;
    while (offset < length) {
      Located chunk = wholeChunkAt(offset);
      if (chunk != null) {
        chunks.add(chunk);
        offset = chunk.end();
        continue;
      }
      long next = nextHeaderAfter(offset);
      if (next == length) {
        problems.accept(new Detail.Truncated(length - offset));
      } else {
        skipped += next - offset;
      }
      offset = next;
    }
    if (skipped > 0) {
      problems.accept(new Detail.BytesSkipped(skipped));
    }
    chunks.sort(Comparator.comparingLong(chunk -> chunk.header().startNanos()));
    return chunks;
  }

  byte[] content(Located chunk) throws IOException {
    byte[] content = new byte[(int) chunk.header().size()];
    // In blocks, because the channel allocates a native buffer as large as each read.
    for (int at = 0; at < content.length; at += BLOCK_BYTES) {
      fill(
          ByteBuffer.wrap(content, at, Math.min(BLOCK_BYTES, content.length - at)),
          chunk.offset() + at);
    }
    return content;
  }

  private @Nullable Located wholeChunkAt(long offset) throws IOException {
    Located chunk = headerAt(offset, /* refusesVersion= */ offset == 0);
    if (chunk == null || chunk.header().size() > length - offset) {
      return null;
    }
    if (chunk.header().size() > MAX_CHUNK_BYTES) {
      throw new SetupException(
          "a chunk is larger than the limit of 1 GiB; record with a smaller chunk size");
    }
    // If another file was appended to a truncated chunk, the chunk's size reaches into that file.
    // So a chunk is complete only if it ends at a boundary or contains no other header.
    boolean isWhole =
        chunk.end() == length
            || headerAt(chunk.end(), /* refusesVersion= */ false) != null
            || nextHeaderAfter(offset) >= chunk.end();
    return isWhole ? chunk : null;
  }

  private @Nullable Located headerAt(long offset, boolean refusesVersion) throws IOException {
    if (length - offset < ChunkHeader.BYTES) {
      return null;
    }
    ByteBuffer bytes = ByteBuffer.allocate(ChunkHeader.BYTES);
    fill(bytes, offset);
    if (bytes.flip().getInt() != ChunkHeader.MAGIC) {
      return null;
    }
    short major = bytes.getShort();
    short minor = bytes.getShort();
    if (major < 1 || major > ChunkHeader.MAJOR_VERSION) {
      if (refusesVersion) {
        throw new SetupException(
            "it has version %d.%d of the JFR format; record with OpenJDK 8u272 or later"
                .formatted(major, minor));
      }
      return null;
    }
    ChunkHeader header = ChunkHeader.read(bytes);
    // From JDK 14 on, the next byte counts the flushes, and is 0 once the chunk is finished.
    return header.isFilledIn() ? new Located(offset, header, bytes.get() == 0) : null;
  }

  /**
   * The offset of the next header, or the file's length if there is none. {@code offset} must not
   * decrease from call to call.
   */
  private long nextHeaderAfter(long offset) throws IOException {
    if (found <= offset) {
      found = search(offset + 1);
    }
    return found;
  }

  private long search(long from) throws IOException {
    long start = from;
    while (length - start >= ChunkHeader.BYTES) {
      fill(block.clear().limit((int) Math.min(BLOCK_BYTES, length - start)), start);
      int positions = block.limit() - (Integer.BYTES - 1);
      for (int at = 0; at < positions; at++) {
        if (block.getInt(at) == ChunkHeader.MAGIC
            && headerAt(start + at, /* refusesVersion= */ false) != null) {
          return start + at;
        }
      }
      start += positions;
    }
    return length;
  }

  private void fill(ByteBuffer buffer, long offset) throws IOException {
    long first = offset - buffer.position();
    while (buffer.hasRemaining()) {
      if (file.read(buffer, first + buffer.position()) < 0) {
        throw new EOFException("it got shorter while it was read; try again");
      }
    }
  }
}
