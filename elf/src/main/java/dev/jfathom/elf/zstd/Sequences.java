package dev.jfathom.elf.zstd;

import static dev.jfathom.elf.zstd.Zstd.number;
import static dev.jfathom.elf.zstd.Zstd.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * The sequences sections of one frame's blocks (3.1.1.3.2). A sequence copies some literals, and
 * then a match from the earlier output.
 */
final class Sequences {
  /** How one of a sequence's three numbers is coded: a symbol, and then some extra bits. */
  private static final class Code {
    final int maxLog;
    final FseTable predefined;
    final int[] extraBits;
    final long[] baselines;

    /**
     * Each symbol encodes a range of 2^extraBits values. The first range starts at {@code
     * smallest}, and each later one starts where the previous one ends.
     */
    Code(int smallest, int[] extraBits, int maxLog, FseTable predefined) {
      this.maxLog = maxLog;
      this.predefined = predefined;
      this.extraBits = extraBits;
      baselines = new long[extraBits.length];
      baselines[0] = smallest;
      for (int i = 1; i < baselines.length; i++) {
        baselines[i] = baselines[i - 1] + (1L << extraBits[i - 1]);
      }
    }

    long read(int symbol, Bits bits) {
      return baselines[symbol] + bits.read(extraBits[symbol]);
    }
  }

  // The tables of 3.1.1.3.2.1.1 and 3.1.1.3.2.2.
  private static final Code LITERAL_LENGTH =
      new Code(
          0,
          numbers("0 ".repeat(16) + "1 1 1 1 2 2 3 3 4 6 7 8 9 10 11 12 13 14 15 16"),
          9,
          new FseTable(
              6,
              numbers(
                  "4 3 "
                      + "2 ".repeat(11)
                      + "1 1 1 "
                      + "2 ".repeat(9)
                      + "3 2 1 1 1 1 1 -1 -1 -1 -1")));
  private static final Code MATCH_LENGTH =
      new Code(
          3,
          numbers("0 ".repeat(32) + "1 1 1 1 2 2 3 3 4 4 5 7 8 9 10 11 12 13 14 15 16"),
          9,
          new FseTable(6, numbers("1 4 3 " + "2 ".repeat(6) + "1 ".repeat(37) + "-1 ".repeat(7))));
  private static final Code OFFSET =
      new Code(
          1,
          IntStream.range(0, Integer.SIZE).toArray(),
          8,
          new FseTable(5, numbers("1 ".repeat(6) + "2 2 2 " + "1 ".repeat(15) + "-1 ".repeat(5))));

  // How a block gives each of its tables.
  private static final int PREDEFINED = 0;
  private static final int ONE_SYMBOL = 1;
  private static final int DESCRIBED = 2;

  private final ByteBuffer out;
  private final int frameStart;

  /** The three most recent offsets, the newest first. An offset of 1 to 3 picks one of them. */
  private final long[] recentOffsets = {1, 4, 8};

  private @Nullable FseTable literalLengths;
  private @Nullable FseTable offsets;
  private @Nullable FseTable matchLengths;

  Sequences(ByteBuffer out) {
    this.out = out;
    frameStart = out.position();
  }

  /** Appends a block's content to the output, given its literals and the rest of the block. */
  void execute(ByteBuffer literals, ByteBuffer block) throws DataFormatException {
    int count = readCount(block);
    if (count > 0) {
      int modes = number(block, 1);
      literalLengths = readTable(block, modes >> 6, LITERAL_LENGTH, literalLengths);
      offsets = readTable(block, modes >> 4 & 3, OFFSET, offsets);
      matchLengths = readTable(block, modes >> 2 & 3, MATCH_LENGTH, matchLengths);
      Bits bits = new Bits(block);
      int literalState = literalLengths.firstState(bits);
      int offsetState = offsets.firstState(bits);
      int matchState = matchLengths.firstState(bits);
      while (count-- > 0) {
        long offset = OFFSET.read(offsets.symbol(offsetState), bits);
        int matchLength = (int) MATCH_LENGTH.read(matchLengths.symbol(matchState), bits);
        int literalLength = (int) LITERAL_LENGTH.read(literalLengths.symbol(literalState), bits);
        for (int i = 0; i < literalLength; i++) {
          out.put(literals.get());
        }
        copyMatch(distance(offset, literalLength), matchLength);
        if (count > 0) {
          literalState = literalLengths.nextState(literalState, bits);
          matchState = matchLengths.nextState(matchState, bits);
          offsetState = offsets.nextState(offsetState, bits);
        }
      }
      bits.requireEnd();
    }
    out.put(literals);
  }

  private static int readCount(ByteBuffer block) {
    int first = number(block, 1);
    if (first < 0x80) {
      return first;
    }
    return first < 0xff
        ? ((first - 0x80) << Byte.SIZE) + number(block, 1)
        : number(block, 2) + 0x7f00;
  }

  private static FseTable readTable(
      ByteBuffer block, int mode, Code code, @Nullable FseTable previous)
      throws DataFormatException {
    FseTable table =
        switch (mode) {
          case PREDEFINED -> code.predefined;
          case ONE_SYMBOL -> FseTable.ofOne(number(block, 1));
          case DESCRIBED -> FseTable.read(block, code.maxLog, code.extraBits.length);
          default -> previous;
        };
    if (table == null) {
      throw new DataFormatException("there is no earlier table of sequences");
    }
    return table;
  }

  /**
   * If a sequence has no literals, the repeat codes shift by one, and the last one means the newest
   * offset minus 1.
   */
  private long distance(long offset, int literalLength) {
    int recent = recentOffsets.length;
    int choice = offset > recent ? recent : (int) offset - (literalLength == 0 ? 0 : 1);
    long distance = offset - recent;
    if (offset <= recent) {
      distance = choice == recent ? recentOffsets[0] - 1 : recentOffsets[choice];
    }
    System.arraycopy(recentOffsets, 0, recentOffsets, 1, Math.min(choice, recent - 1));
    recentOffsets[0] = distance;
    return distance;
  }

  /** Goes byte by byte, since a match may overlap what it produces. */
  private void copyMatch(long distance, int length) throws DataFormatException {
    require(distance > 0 && distance <= out.position() - frameStart, "a match is out of range");
    for (int i = 0; i < length; i++) {
      out.put(out.get(out.position() - (int) distance));
    }
  }

  private static int[] numbers(String list) {
    return Arrays.stream(list.strip().split(" ", -1)).mapToInt(Integer::parseInt).toArray();
  }
}
