package dev.jfathom.core.arch.aarch64;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;

/** One A64 instruction, with its fields as the Arm Architecture Reference Manual names them. */
record Instruction(int bits) {
  static final int SIZE = 4;

  /** In a register field this is sp or the zero register, depending on the instruction. */
  static final int SP_OR_ZERO = 31;

  /** An unreadable address gives {@code udf #0}. */
  static Instruction at(Memory code, long address) {
    byte[] bytes = new byte[SIZE];
    return new Instruction(code.read(address, bytes, 0, SIZE) == SIZE ? Bytes.s32(bytes, 0) : 0);
  }

  /** The destination, or the register that a load or a store transfers. */
  int rd() {
    return field(0, 5);
  }

  /** The first operand, or the base of an address. */
  int rn() {
    return field(5, 5);
  }

  /** The second of a pair. */
  int rt2() {
    return field(10, 5);
  }

  /** The second operand, an index, or the status of an exclusive store. */
  int rm() {
    return field(16, 5);
  }

  boolean matches(int mask, int pattern) {
    return (bits & mask) == pattern;
  }

  int field(int lowest, int width) {
    return bits >>> lowest & ((1 << width) - 1);
  }

  long signedField(int lowest, int width) {
    return (long) bits << (Long.SIZE - lowest - width) >> (Long.SIZE - width);
  }

  boolean bit(int index) {
    return field(index, 1) != 0;
  }

  /** bl, or blr with or without authentication. */
  boolean isCall() {
    return isDirectCall() || matches(0xfefff000, 0xd63f0000);
  }

  boolean isDirectCall() {
    return matches(0xfc000000, 0x94000000);
  }

  boolean isDirectJump() {
    return matches(0xfc000000, 0x14000000);
  }

  /** br, or a ret that names another register than lr. */
  boolean isJumpByRegister() {
    return matches(0xfefff000, 0xd61f0000)
        || (matches(0xfffffc1f, 0xd65f0000) && rn() != Aarch64.LR);
  }

  /** ret, retaa and retab. */
  boolean isReturn() {
    return bits == 0xd65f03c0 || matches(0xfffffbff, 0xd65f0bff);
  }

  /** b.cond, cbz, cbnz, tbz and tbnz. */
  boolean isConditionalBranch() {
    return matches(0xff000000, 0x54000000) || matches(0x7c000000, 0x34000000);
  }

  /** udf, and also brk, hlt and dcps, which HotSpot uses to abort. */
  boolean traps() {
    return matches(0xffff0000, 0) || (matches(0xff000000, 0xd4000000) && field(21, 3) != 0);
  }

  /** In bytes from this instruction, for any direct call, jump or branch. */
  long branchOffset() {
    if (isDirectCall() || isDirectJump()) {
      return signedField(0, 26) * SIZE;
    }
    boolean testsBit = matches(0x7e000000, 0x36000000);
    return signedField(5, testsBit ? 14 : 19) * SIZE;
  }

  /** The 64-bit add, sub, adds and subs with an immediate. */
  boolean addsImmediate() {
    return matches(0x9f800000, 0x91000000);
  }

  /** The signed immediate of an instruction for which {@link #addsImmediate} is true. */
  long addend() {
    long magnitude = (long) field(10, 12) << (bit(22) ? 12 : 0);
    return subtracts() ? -magnitude : magnitude;
  }

  /** The 64-bit add and sub of a register, be it shifted or extended. */
  boolean addsRegister() {
    return matches(0xbf000000, 0x8b000000);
  }

  boolean subtracts() {
    return bit(30);
  }

  /** adr and adrp. */
  boolean takesAddress() {
    return matches(0x1f000000, 0x10000000);
  }

  /** What an adr adds to its own address, or an adrp, in pages, to its own page. */
  long addressOffset() {
    return signedField(5, 19) << 2 | field(29, 2);
  }

  /** Whether this is an adr of itself. */
  boolean takesOwnAddress() {
    return matches(0xffffffe0, 0x10000000);
  }

  /** The 64-bit ldr with an unsigned offset. */
  boolean loadsWord() {
    return matches(0xffc00000, 0xf9400000);
  }

  /** The offset of a 64-bit ldr or str with an unsigned offset. */
  long wordOffset() {
    return (long) field(10, 12) * Long.BYTES;
  }

  /** movz, movn and movk. */
  boolean movesImmediate() {
    return matches(0x1f800000, 0x12800000);
  }
}
