package dev.jfathom.elf.zstd;

import static dev.jfathom.elf.zstd.Zstd.log2;
import static dev.jfathom.elf.zstd.Zstd.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;

/** The prefix code of literals (4.2). A symbol of weight w has 2^(w-1) entries. */
final class HuffmanTable {
  private static final int MAX_BITS = 11;
  private static final int SYMBOLS = 256;
  private static final int MAX_WEIGHTS_LOG = 6;

  /** A header byte of this value or more is followed by uncompressed weights of four bits each. */
  private static final int DIRECT_WEIGHTS = 128;

  private final int maxBits;

  // Both are indexed by the next maxBits bits of a stream.
  private final byte[] symbols;
  private final byte[] lengths;

  /** Reads a table's description. */
  HuffmanTable(ByteBuffer in) throws DataFormatException {
    int[] weights = new int[SYMBOLS];
    int header = Zstd.number(in, 1);
    int count =
        header < DIRECT_WEIGHTS
            ? readCompressed(Zstd.take(in, header), weights)
            : readDirect(in, header - DIRECT_WEIGHTS + 1, weights);
    int total = Arrays.stream(weights).map(weight -> 1 << weight >> 1).sum();
    maxBits = log2(total) + 1;
    // The last symbol's weight is not stored: it makes the total a power of two.
    int rest = (1 << maxBits) - total;
    require(total > 0 && maxBits <= MAX_BITS && Integer.bitCount(rest) == 1, "bad Huffman weights");
    weights[count] = log2(rest) + 1;

    symbols = new byte[1 << maxBits];
    lengths = new byte[1 << maxBits];
    int entry = 0;
    for (int weight = 1; weight <= maxBits; weight++) {
      for (int symbol = 0; symbol <= count; symbol++) {
        if (weights[symbol] == weight) {
          int end = entry + (1 << weight >> 1);
          Arrays.fill(symbols, entry, end, (byte) symbol);
          Arrays.fill(lengths, entry, end, (byte) (maxBits + 1 - weight));
          entry = end;
        }
      }
    }
  }

  /** Fills the output from one stream. */
  void decode(ByteBuffer stream, ByteBuffer out) throws DataFormatException {
    Bits bits = new Bits(stream);
    while (out.hasRemaining()) {
      int entry = bits.peek(maxBits);
      out.put(symbols[entry]);
      bits.skip(lengths[entry]);
    }
    bits.requireEnd();
  }

  private static int readDirect(ByteBuffer in, int count, int[] weights) {
    ByteBuffer pairs = Zstd.take(in, Math.ceilDiv(count, 2));
    for (int i = 0; i < count; i++) {
      weights[i] = pairs.get(i / 2) >> (i % 2 == 0 ? 4 : 0) & 0xf;
    }
    return count;
  }

  /** Two states take turns. When the bits run out for one, the other gives the last weight. */
  private static int readCompressed(ByteBuffer in, int[] weights) throws DataFormatException {
    FseTable table = FseTable.read(in, MAX_WEIGHTS_LOG, MAX_BITS + 1);
    Bits bits = new Bits(in);
    int[] states = {table.firstState(bits), table.firstState(bits)};
    int count = 0;
    do {
      weights[count] = table.symbol(states[count % 2]);
      states[count % 2] = table.nextState(states[count % 2], bits);
      count++;
    } while (!bits.isOverdrawn());
    weights[count] = table.symbol(states[count % 2]);
    return count + 1;
  }
}
