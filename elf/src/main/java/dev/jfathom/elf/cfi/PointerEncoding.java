package dev.jfathom.elf.cfi;

import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;

/** The {@code DW_EH_PE} encodings: a number format in the low bits, and a base in the high. */
final class PointerEncoding {
  static final int WORD = 0x00;
  static final int SDATA4 = 0x0b;
  static final int DATA_RELATIVE = 0x30;

  private static final int ULEB = 0x01;
  private static final int UDATA2 = 0x02;
  private static final int UDATA4 = 0x03;
  private static final int UDATA8 = 0x04;
  private static final int SLEB = 0x09;
  private static final int SDATA2 = 0x0a;
  private static final int SDATA8 = 0x0c;
  private static final int FORMAT_MASK = 0x0f;
  private static final int ABSOLUTE = 0x00;
  private static final int PC_RELATIVE = 0x10;

  private PointerEncoding() {}

  /** Reads an address from a table that is loaded at {@code tableAddress}. */
  static long address(ByteReader in, int encoding, long tableAddress) {
    long base =
        switch (encoding & ~FORMAT_MASK) {
          case ABSOLUTE -> 0;
          case PC_RELATIVE -> tableAddress + in.position();
          case DATA_RELATIVE -> tableAddress;
          default -> throw new MalformedElfException("unknown pointer base");
        };
    return toWord(base + number(in, encoding), in.wordSize());
  }

  static long number(ByteReader in, int encoding) {
    return switch (encoding & FORMAT_MASK) {
      case WORD -> in.word();
      case ULEB -> in.uleb();
      case UDATA2 -> in.u16();
      case UDATA4 -> in.u32();
      case UDATA8, SDATA8 -> in.u64();
      case SLEB -> in.sleb();
      case SDATA2 -> (short) in.u16();
      case SDATA4 -> (int) in.u32();
      default -> throw new MalformedElfException("unknown pointer format");
    };
  }

  /** Wraps around as the target's arithmetic does. */
  static long toWord(long value, int wordSize) {
    return wordSize == Long.BYTES ? value : Integer.toUnsignedLong((int) value);
  }
}
