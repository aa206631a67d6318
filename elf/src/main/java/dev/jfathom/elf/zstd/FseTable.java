package dev.jfathom.elf.zstd;

import static dev.jfathom.elf.zstd.Zstd.log2;
import static dev.jfathom.elf.zstd.Zstd.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;

/** Finite State Entropy: each state gives a symbol, and says how to read the next state (4.1). */
final class FseTable {
  /** The count of a symbol that is rarer than one state in the table. It gets one state. */
  private static final int RARE = -1;

  private static final int MIN_LOG = 5;

  private final int log;
  private final byte[] symbols;
  private final byte[] bitCounts;
  private final short[] baselines;

  /** The counts, with 1 for each rare symbol, must add up to the size, which is 2 to the log. */
  FseTable(int log, int... counts) {
    this.log = log;
    int size = 1 << log;
    symbols = new byte[size];
    bitCounts = new byte[size];
    baselines = new short[size];
    spread(counts);
    int[] successors = Arrays.stream(counts).map(Math::abs).toArray();
    for (int state = 0; state < size; state++) {
      int successor = successors[symbol(state)]++;
      bitCounts[state] = (byte) (log - log2(successor));
      baselines[state] = (short) ((successor << bitCounts[state]) - size);
    }
  }

  /** A table that gives one symbol and reads no bits. */
  static FseTable ofOne(int symbol) {
    int[] counts = new int[symbol + 1];
    counts[symbol] = 1;
    return new FseTable(0, counts);
  }

  /** Reads a table's description (4.1.1). */
  static FseTable read(ByteBuffer in, int maxLog, int symbolCount) throws DataFormatException {
    ByteBuffer bytes = in.slice();
    int log = MIN_LOG + Bits.at(bytes, 0, 4);
    require(log <= maxLog, "an entropy table is too large");
    int[] counts = new int[symbolCount];
    int bit = 4;
    for (int symbol = 0, left = 1 << log; left > 0; ) {
      // A value is in 0 to left + 1. The smallest values are stored with one bit less.
      int width = log2(left + 1) + 1;
      int shortValues = (1 << width) - 1 - (left + 1);
      int value = Bits.at(bytes, bit, width - 1);
      if (value < shortValues) {
        bit += width - 1;
      } else {
        value = Bits.at(bytes, bit, width);
        value -= value >> (width - 1) == 0 ? 0 : shortValues;
        bit += width;
      }
      counts[symbol++] = value - 1;
      left -= Math.abs(value - 1);
      // After a count of 0, pairs of bits say how many more follow.
      for (int zeros = value == 1 ? 3 : 0; zeros == 3; bit += 2) {
        zeros = Bits.at(bytes, bit, 2);
        symbol += zeros;
      }
    }
    Zstd.take(in, Math.ceilDiv(bit, Byte.SIZE));
    return new FseTable(log, counts);
  }

  int firstState(Bits bits) {
    return bits.read(log);
  }

  int symbol(int state) {
    return Byte.toUnsignedInt(symbols[state]);
  }

  int nextState(int state, Bits bits) {
    return baselines[state] + bits.read(bitCounts[state]);
  }

  /** Rare symbols get the last states. The others are scattered over the rest by a fixed step. */
  private void spread(int[] counts) {
    int size = symbols.length;
    int firstRare = size;
    for (int symbol = 0; symbol < counts.length; symbol++) {
      if (counts[symbol] == RARE) {
        symbols[--firstRare] = (byte) symbol;
      }
    }
    int state = 0;
    for (int symbol = 0; symbol < counts.length; symbol++) {
      for (int i = 0; i < counts[symbol]; i++) {
        symbols[state] = (byte) symbol;
        do {
          state = (state + (size >> 1) + (size >> 3) + 3) & (size - 1);
        } while (state >= firstRare);
      }
    }
  }
}
