package dev.jfathom.core.arch.arm32;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;

/** The encoding of one instruction. */
record Bits(int value) {
  /**
   * Stands for unreadable code. It is undefined as an ARM instruction, and its low half is
   * undefined as a Thumb one.
   */
  private static final Bits UNREADABLE = new Bits(0xe7fddefe);

  static Bits at(Memory code, long address, int size) {
    byte[] bytes = new byte[Integer.BYTES];
    return code.read(address, bytes, 0, size) == size
        ? new Bits(Bytes.s32(bytes, 0))
        : new Bits(UNREADABLE.field(0, size * Byte.SIZE));
  }

  boolean matches(int mask, int pattern) {
    return (value & mask) == pattern;
  }

  boolean bit(int position) {
    return field(position, 1) != 0;
  }

  int field(int lowest, int width) {
    return value << (Integer.SIZE - lowest - width) >>> (Integer.SIZE - width);
  }

  int signedField(int lowest, int width) {
    return value << (Integer.SIZE - lowest - width) >> (Integer.SIZE - width);
  }

  /** The register in a field of four bits. */
  int register(int lowest) {
    return field(lowest, 4);
  }

  /** That register as a bit mask. */
  int mask(int lowest) {
    return 1 << register(lowest);
  }

  /** As {@link #mask}, for a field in which the pc's number means "no register". */
  int maskUnlessPc(int lowest) {
    return mask(lowest) & ~(1 << Arm32.PC);
  }

  /** A distance that is subtracted unless this bit is set. */
  int signedBy(int position, int distance) {
    return bit(position) ? distance : -distance;
  }
}
