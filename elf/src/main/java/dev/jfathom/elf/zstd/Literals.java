package dev.jfathom.elf.zstd;

import static dev.jfathom.elf.zstd.Zstd.number;
import static dev.jfathom.elf.zstd.Zstd.take;

import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** The literals sections of one frame's blocks (3.1.1.3.1). */
final class Literals {
  private static final int RAW = 0;
  private static final int REPEATED_BYTE = 1;
  private static final int WITH_NEW_TABLE = 2;

  private static final int STREAMS = 4;

  /** The latest Huffman table, which a later block may use again. */
  private @Nullable HuffmanTable table;

  /** A header's lowest two bits are its type, and the next two tell the width of its sizes. */
  ByteBuffer read(ByteBuffer block) throws DataFormatException {
    ByteBuffer header = block.slice();
    int type = Bits.at(header, 0, 2);
    int format = Bits.at(header, 2, 2);
    if (type == RAW || type == REPEATED_BYTE) {
      int size = format % 2 == 0 ? number(block, 1) >> 3 : number(block, format == 1 ? 2 : 3) >> 4;
      return type == RAW ? take(block, size) : Zstd.repeated(block.get(), size);
    }
    int width = format < 2 ? 10 : 4 * format + 6;
    take(block, (4 + 2 * width) / Byte.SIZE);
    ByteBuffer literals = ByteBuffer.allocate(Bits.at(header, 4, width));
    ByteBuffer streams = take(block, Bits.at(header, 4 + width, width));
    if (type == WITH_NEW_TABLE) {
      table = new HuffmanTable(streams);
    }
    if (table == null) {
      throw new DataFormatException("there is no earlier Huffman table");
    }
    if (format != 0) {
      int[] sizes = {number(streams, 2), number(streams, 2), number(streams, 2)};
      int quarter = Math.ceilDiv(literals.capacity(), STREAMS);
      for (int size : sizes) {
        table.decode(take(streams, size), take(literals, quarter));
      }
    }
    table.decode(streams, literals);
    return literals.rewind();
  }
}
