package dev.jfathom.core.arch.arm32;

import static dev.jfathom.core.arch.arm32.Arm32.LR;
import static dev.jfathom.core.arch.arm32.Arm32.PC;
import static dev.jfathom.core.arch.arm32.Arm32.SP;
import static dev.jfathom.core.arch.arm32.ArmEncoding.BEFORE;
import static dev.jfathom.core.arch.arm32.ArmEncoding.LOADS;
import static dev.jfathom.core.arch.arm32.ArmEncoding.RM;
import static dev.jfathom.core.arch.arm32.ArmEncoding.RN;
import static dev.jfathom.core.arch.arm32.ArmEncoding.RT;
import static dev.jfathom.core.arch.arm32.ArmEncoding.UP;
import static dev.jfathom.core.arch.arm32.ArmEncoding.WRITES_BACK;
import static dev.jfathom.core.arch.arm32.Instruction.NOTHING;

import dev.jfathom.core.arch.arm32.Instruction.Add;
import dev.jfathom.core.arch.arm32.Instruction.Branch;
import dev.jfathom.core.arch.arm32.Instruction.Call;
import dev.jfathom.core.arch.arm32.Instruction.IfThen;
import dev.jfathom.core.arch.arm32.Instruction.Other;
import dev.jfathom.core.arch.arm32.Instruction.Transfer;
import dev.jfathom.core.arch.arm32.Instruction.Trap;
import dev.jfathom.core.memory.Memory;
import java.util.List;

/** Decodes Thumb-2 (ARMv7-A manual, A6). Addresses are even here. */
final class ThumbEncoding {
  /** The destination of a wide instruction that is no load. */
  private static final int RD = 8;

  private static final int FIRST_WIDE = 0xe800;

  /** The pc reads as this much more than the instruction's address. */
  private static final int PC_AHEAD = 4;

  private ThumbEncoding() {}

  static int length(Memory code, long address) {
    return Bits.at(code, address, Short.BYTES).value() < FIRST_WIDE ? Short.BYTES : Integer.BYTES;
  }

  static Instruction decode(Memory code, long address) {
    int length = length(code, address);
    Bits bits = Bits.at(code, address, length);
    return length == Short.BYTES
        ? narrow(bits)
        : wide(new Bits(Integer.rotateLeft(bits.value(), Short.SIZE)));
  }

  static boolean isCall(Memory code, long address, int length) {
    return length(code, address) == length && decode(code, address) instanceof Call;
  }

  private static Instruction narrow(Bits i) {
    int low = i.field(0, 3);
    int middle = i.field(3, 3);
    int high = i.field(8, 3);
    int immediate = i.field(0, 8);
    boolean loads = i.bit(11);
    return switch (i.field(11, 5)) {
      case 0, 1, 2 -> i.matches(0xffc0, 0) ? new Add(low, middle, 0) : new Other(1 << low); // shift
      case 3 ->
          i.bit(10) ? new Add(low, middle, -i.signedBy(9, i.field(6, 3))) : new Other(1 << low);
      case 4, 9, 20 -> new Other(1 << high); // movs, ldr from the pc, adr
      case 5 -> NOTHING; // cmp
      case 6, 7 -> new Add(high, high, -i.signedBy(11, immediate));
      case 8 -> betweenRegisters(i);
      case 10, 11 -> i.field(9, 3) < 3 ? NOTHING : new Other(1 << low); // indexed by a register
      case 12, 13 -> new Transfer(loads, List.of(low), middle, 4 * i.field(6, 5), 0);
      case 14, 15, 16, 17 -> loads ? new Other(1 << low) : NOTHING; // bytes and halfwords
      case 18, 19 -> new Transfer(loads, List.of(high), SP, 4 * immediate, 0);
      case 21 -> new Add(high, SP, 4 * immediate);
      case 22, 23 -> miscellaneous(i);
      case 24, 25 -> Transfer.multiple(loads, immediate, high, true, false, !loads || !i.bit(high));
      case 26, 27 ->
          switch (i.field(8, 4)) {
            case 0xe -> new Trap();
            case 0xf -> ArmEncoding.SYSTEM_CALL;
            default -> new Branch(PC_AHEAD + 2 * i.signedField(0, 8), true);
          };
      default -> new Branch(PC_AHEAD + 2 * i.signedField(0, 11), false);
    };
  }

  private static Instruction betweenRegisters(Bits i) {
    if (!i.bit(10)) {
      boolean compares = i.field(6, 4) == 8 || i.field(7, 3) == 5; // tst; cmp, cmn
      return compares ? NOTHING : new Other(1 << i.field(0, 3));
    }
    int target = i.field(7, 1) << 3 | i.field(0, 3);
    int source = i.register(3);
    return switch (i.field(8, 2)) {
      case 0 -> new Other(1 << target); // add
      case 1 -> NOTHING; // cmp
      case 2 -> new Add(target, source, 0); // mov
      default -> {
        if (i.bit(7)) {
          yield new Call();
        }
        // "bx pc" goes on in ARM state, so at an even pc.
        yield source == PC ? new Branch(PC_AHEAD - 1, false) : new Add(PC, source, 0);
      }
    };
  }

  private static Instruction miscellaneous(Bits i) {
    int list = i.field(0, 8);
    return switch (i.field(8, 4)) {
      case 0 -> new Add(SP, SP, -i.signedBy(7, 4 * i.field(0, 7)));
      case 1, 3, 9, 11 -> // cbz, cbnz
          new Branch(PC_AHEAD + 2 * (i.field(9, 1) << 5 | i.field(3, 5)), true);
      case 2, 10 -> new Other(1 << i.field(0, 3)); // extensions and reversals
      case 4, 5 -> Transfer.multiple(false, list | i.field(8, 1) << LR, SP, false, true, true);
      case 12, 13 -> Transfer.multiple(true, list | i.field(8, 1) << PC, SP, true, false, true);
      case 14 -> new Trap();
      case 15 ->
          i.matches(0xf, 0) ? NOTHING : new IfThen(4 - Integer.numberOfTrailingZeros(i.value()));
      default -> NOTHING;
    };
  }

  /** Decodes a 32-bit instruction, which has its first halfword in the high bits. */
  private static Instruction wide(Bits i) {
    if (i.field(27, 5) == 0b11110) {
      return i.bit(15) ? branchOrControl(i) : withImmediate(i);
    }
    if (i.matches(0xec000000, 0xec000000)) {
      return i.field(24, 2) == 3 ? NOTHING : ArmEncoding.coprocessor(i);
    }
    if (i.matches(0xfe000000, 0xe8000000)) {
      return i.bit(22) ? dualOrExclusive(i) : ArmEncoding.multipleTransfer(i);
    }
    if (i.matches(0xfe000000, 0xf8000000)) {
      return i.matches(0x01100000, 0x01000000) ? ArmEncoding.vectorTransfer(i) : singleTransfer(i);
    }
    if (i.matches(0xffef70f0, 0xea4f0000)) { // mov
      return new Add(i.register(RD), i.register(RM), 0);
    }
    boolean isLongProduct = i.matches(0xff800000, 0xfb800000);
    return new Other(i.maskUnlessPc(RD) | (isLongProduct ? i.maskUnlessPc(RT) : 0));
  }

  private static Instruction withImmediate(Bits i) {
    int twelveBits = i.field(26, 1) << 11 | i.field(12, 3) << 8 | i.field(0, 8);
    boolean plain = i.matches(0x03f00000, 0x02000000) || i.matches(0x03f00000, 0x02a00000);
    boolean modified = i.matches(0x03e00000, 0x01000000) || i.matches(0x03e00000, 0x01a00000);
    if (i.register(RD) == PC || !(plain || modified)) { // other than add or sub
      return new Other(i.maskUnlessPc(RD));
    }
    int immediate = plain ? twelveBits : expand(twelveBits);
    return new Add(i.register(RD), i.register(RN), -i.signedBy(23, immediate));
  }

  /** A byte that is rotated, or repeated in one of four patterns. */
  private static int expand(int twelveBits) {
    int low = twelveBits & 0xff;
    return switch (twelveBits >> 8) {
      case 0 -> low;
      case 1 -> low * 0x00010001;
      case 2 -> low * 0x01000100;
      case 3 -> low * 0x01010101;
      default -> Integer.rotateRight(low | 0x80, twelveBits >> 7);
    };
  }

  private static Instruction branchOrControl(Bits i) {
    if (i.bit(14)) {
      return new Call();
    }
    int sign = i.signedField(26, 1);
    if (i.bit(12)) {
      int top = sign << 2 | (~(sign ^ (i.field(13, 1) << 1 | i.field(11, 1))) & 3);
      return new Branch(PC_AHEAD + 2 * (top << 21 | i.field(16, 10) << 11 | i.field(0, 11)), false);
    }
    if (i.field(23, 3) != 7) {
      int top = sign << 2 | i.field(11, 1) << 1 | i.field(13, 1);
      return new Branch(PC_AHEAD + 2 * (top << 17 | i.field(16, 6) << 11 | i.field(0, 11)), true);
    }
    if (i.bit(26)) { // udf, and what only a kernel may do
      return new Trap();
    }
    return i.field(21, 2) == 3 ? new Other(i.maskUnlessPc(RD)) : NOTHING; // mrs; hints, barriers
  }

  private static Instruction dualOrExclusive(Bits i) {
    if (i.bit(BEFORE) || i.bit(WRITES_BACK)) { // ldrd, strd
      return Transfer.indexed(
          i.bit(LOADS),
          List.of(i.register(RT), i.register(RD)),
          i.register(RN),
          i.signedBy(UP, 4 * i.field(0, 8)),
          i.bit(BEFORE),
          i.bit(WRITES_BACK));
    }
    // A table branch has the pc where ldrex has its register.
    return new Other(
        i.bit(LOADS) ? i.mask(RT) | i.maskUnlessPc(RD) : i.maskUnlessPc(i.bit(UP) ? RM : RD));
  }

  private static Instruction singleTransfer(Bits i) {
    boolean longOffset = i.bit(UP) || i.register(RN) == PC;
    boolean writesBack = !longOffset && i.matches(0x900, 0x900);
    if (i.field(21, 2) != 2) { // bytes, halfwords and preloads
      return new Other(
          (i.bit(LOADS) ? i.maskUnlessPc(RT) : 0) | (writesBack ? i.maskUnlessPc(RN) : 0));
    }
    if (!longOffset && !i.bit(11)) { // indexed by a register
      return new Other(i.bit(LOADS) ? i.mask(RT) : 0);
    }
    return Transfer.indexed(
        i.bit(LOADS),
        List.of(i.register(RT)),
        i.register(RN),
        longOffset ? i.field(0, 12) : i.signedBy(9, i.field(0, 8)),
        longOffset || i.bit(10),
        writesBack);
  }
}
