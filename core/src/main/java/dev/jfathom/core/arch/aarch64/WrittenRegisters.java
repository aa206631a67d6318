package dev.jfathom.core.arch.aarch64;

import static dev.jfathom.core.arch.aarch64.Instruction.SP_OR_ZERO;

/**
 * Which general registers an instruction overwrites, as a mask in which sp is the last. Signing and
 * authenticating lr count as no change. The groups are those of the manual's index by encoding.
 */
final class WrittenRegisters {
  private WrittenRegisters() {}

  static long by(Instruction i) {
    return switch (i.field(25, 4)) {
      case 0b1000, 0b1001 -> withImmediate(i);
      case 0b0101, 0b1101 -> withRegisters(i);
      case 0b1010, 0b1011 -> bySystem(i);
      case 0b0100, 0b0110 -> byExclusiveOrStructure(i) | byPair(i);
      case 0b1100, 0b1110 -> i.bit(29) ? bySingle(i) : byLiteralOrLaterAddition(i);
      case 0b0111, 0b1111 -> movesFromVector(i) ? general(i.rd()) : 0;
      case 0b0010 -> bySve(i);
      default -> 0;
    };
  }

  private static long withImmediate(Instruction i) {
    boolean adds = i.matches(0x3f800000, 0x11000000) || i.matches(0xbfc00000, 0x91800000);
    boolean isLogical = i.matches(0x1f800000, 0x12000000) && i.field(29, 2) != 0b11;
    return adds || isLogical ? generalOrSp(i.rd()) : general(i.rd());
  }

  private static long withRegisters(Instruction i) {
    boolean comparesConditionally = i.matches(0x1fe00000, 0x1a400000);
    boolean movesToFlags = i.matches(0x1fe00000, 0x1a000000) && i.field(10, 6) != 0;
    if (comparesConditionally || movesToFlags) {
      return 0;
    }
    boolean addsExtended = i.matches(0x3f200000, 0x0b200000);
    boolean insertsTag = i.matches(0xffe0fc00, 0x9ac01000);
    return addsExtended || insertsTag ? generalOrSp(i.rd()) : general(i.rd());
  }

  private static long bySystem(Instruction i) {
    if (i.isCall()) {
      return general(Aarch64.LR);
    }
    return i.matches(0xffe00000, 0xd5200000) ? general(i.rd()) : 0; // mrs, sysl
  }

  private static long byExclusiveOrStructure(Instruction i) {
    if (i.bit(29)) {
      return 0;
    }
    if (i.bit(26)) { // ld1 to st4
      return i.bit(23) ? generalOrSp(i.rn()) : 0;
    }
    boolean isOrdered = i.bit(23);
    boolean isLoad = i.bit(22);
    if (!i.bit(21)) { // ldxr and stxr, ldar and stlr
      return isLoad ? general(i.rd()) : isOrdered ? 0 : general(i.rm());
    }
    if (isOrdered) { // cas
      return general(i.rm());
    }
    if (!i.bit(31)) { // casp
      return general(i.rm()) | general(i.rm() | 1);
    }
    return isLoad ? general(i.rd()) | general(i.rt2()) : general(i.rm()); // ldxp, stxp
  }

  private static long byPair(Instruction i) {
    if (!i.bit(29)) {
      return 0;
    }
    long loaded = i.bit(22) && !i.bit(26) ? general(i.rd()) | general(i.rt2()) : 0;
    return loaded | (i.bit(23) ? generalOrSp(i.rn()) : 0);
  }

  private static long bySingle(Instruction i) {
    boolean hasImmediate = i.bit(24) || !i.bit(21);
    boolean isAtomic = !hasImmediate && i.field(10, 2) == 0;
    boolean isAuthenticated = !hasImmediate && i.bit(10);
    boolean prefetches = i.matches(0xc0c00000, 0xc0800000);
    boolean loads = isAtomic || isAuthenticated || (i.field(22, 2) != 0 && !prefetches);
    boolean writesBack = !i.bit(24) && i.bit(10) && (hasImmediate || i.bit(11));
    return (loads && !i.bit(26) ? general(i.rd()) : 0) | (writesBack ? generalOrSp(i.rn()) : 0);
  }

  private static long byLiteralOrLaterAddition(Instruction i) {
    if (!i.bit(24)) { // a literal, unless it is a vector's or a prefetch
      return i.bit(26) || i.field(30, 2) == 0b11 ? 0 : general(i.rd());
    }
    if (i.bit(21)) { // memory tags
      long loaded = i.field(10, 2) == 0 && i.bit(22) ? general(i.rd()) : 0;
      return loaded | (i.bit(10) ? generalOrSp(i.rn()) : 0);
    }
    if (i.field(10, 2) == 0b01) { // cpy and set, which leaves its value alone
      return general(i.rd()) | general(i.rn()) | (i.field(22, 2) == 0b11 ? 0 : general(i.rm()));
    }
    return i.field(22, 2) != 0 && !i.bit(26) ? general(i.rd()) : 0; // ldapur and stlur
  }

  private static boolean movesFromVector(Instruction i) {
    int opcode = i.field(16, 3);
    boolean convertsInteger = i.matches(0x7f20fc00, 0x1e200000);
    boolean convertsFixedPoint = i.matches(0x7f200000, 0x1e000000);
    boolean readsGeneral = opcode == 0b010 || opcode == 0b011 || opcode == 0b111;
    return i.matches(0xbfe0ec00, 0x0e002c00) // smov, umov
        || ((convertsInteger || convertsFixedPoint) && !readsGeneral);
  }

  private static long bySve(Instruction i) {
    if (i.matches(0xffa0f000, 0x04205000)) { // addvl, addpl and their like
      return generalOrSp(i.rd());
    }
    boolean givesScalar =
        i.matches(0xfffff000, 0x04bf5000) // rdvl
            || i.matches(0xff20e000, 0x0420e000) // cntb, incb, sqincb and their like
            || i.matches(0xff3fc200, 0x25208000) // cntp
            || i.matches(0xff38f800, 0x25288800) // incp and its like
            || i.matches(0xff2ee000, 0x0520a000); // lasta, clasta
    return givesScalar ? general(i.rd()) : 0;
  }

  private static long general(int register) {
    return register == SP_OR_ZERO ? 0 : 1L << register;
  }

  private static long generalOrSp(int register) {
    return 1L << register;
  }
}
