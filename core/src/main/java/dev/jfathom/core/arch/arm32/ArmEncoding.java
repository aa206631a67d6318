package dev.jfathom.core.arch.arm32;

import static dev.jfathom.core.arch.arm32.Arm32.PC;
import static dev.jfathom.core.arch.arm32.Instruction.NOTHING;

import dev.jfathom.core.arch.arm32.Instruction.Add;
import dev.jfathom.core.arch.arm32.Instruction.Branch;
import dev.jfathom.core.arch.arm32.Instruction.Call;
import dev.jfathom.core.arch.arm32.Instruction.Other;
import dev.jfathom.core.arch.arm32.Instruction.Transfer;
import dev.jfathom.core.arch.arm32.Instruction.Trap;
import dev.jfathom.core.memory.Memory;
import java.util.List;

/** Decodes ARM state (ARMv7-A manual, A5), and the groups that Thumb encodes in the same way. */
final class ArmEncoding {
  // Where most instructions have their registers and their flags.
  static final int RN = 16;
  static final int RT = 12;
  static final int RM = 0;
  static final int BEFORE = 24;
  static final int UP = 23;
  static final int WRITES_BACK = 21;
  static final int LOADS = 20;

  /** A system call leaves its result in r0. */
  static final Instruction SYSTEM_CALL = new Other(1);

  private static final int CONDITION = 28;
  private static final int ALWAYS = 0xe;

  /** The pc reads as the address of the instruction after the next. */
  private static final int PC_AHEAD = 8;

  private ArmEncoding() {}

  static boolean isConditional(Memory code, long address) {
    return Bits.at(code, address, Integer.BYTES).field(CONDITION, 4) < ALWAYS;
  }

  /** Whether the word has the condition "always", as most ARM code but little Thumb code does. */
  static boolean runsAlways(Memory code, long address) {
    return Bits.at(code, address, Integer.BYTES).field(CONDITION, 4) == ALWAYS;
  }

  static Instruction decode(Memory code, long address) {
    Instruction instruction = decode(Bits.at(code, address, Integer.BYTES));
    if ((instruction.written() >> PC & 1) == 0) {
      return instruction;
    }
    // A jump is a call after "mov lr, pc" or "add lr, pc, #0".
    Bits previous = Bits.at(code, address - Integer.BYTES, Integer.BYTES);
    return previous.matches(0x0fffffff, 0x01a0e00f) || previous.matches(0x0fffffff, 0x028fe000)
        ? new Call()
        : instruction;
  }

  private static Instruction decode(Bits i) {
    if (i.field(CONDITION, 4) > ALWAYS) {
      if (i.matches(0xfe000000, 0xfa000000)) { // blx
        return new Call();
      }
      return i.matches(0xff100000, 0xf4000000) ? vectorTransfer(i) : NOTHING;
    }
    return switch (i.field(25, 3)) {
      case 0 -> i.matches(0x90, 0x90) ? multiplyOrExtraTransfer(i) : dataProcessing(i);
      case 1 -> dataProcessing(i);
      case 2 -> singleTransfer(i);
      case 3 -> i.bit(4) ? media(i) : singleTransfer(i);
      case 4 -> multipleTransfer(i);
      case 5 -> i.bit(24) ? new Call() : new Branch(PC_AHEAD + 4 * i.signedField(0, 24), false);
      default -> i.matches(0x0f000000, 0x0f000000) ? SYSTEM_CALL : coprocessor(i);
    };
  }

  static Instruction multipleTransfer(Bits i) {
    return Transfer.multiple(
        i.bit(LOADS), i.field(0, 16), i.register(RN), i.bit(UP), i.bit(BEFORE), i.bit(WRITES_BACK));
  }

  /** vld1 to vst4. */
  static Instruction vectorTransfer(Bits i) {
    return i.register(RM) == PC ? NOTHING : new Other(i.maskUnlessPc(RN));
  }

  /** Coprocessor instructions, which include floating point. */
  static Instruction coprocessor(Bits i) {
    if (i.matches(0x0ff00000, 0x0c500000)) { // mrrc, vmov to two registers
      return new Other(i.maskUnlessPc(RT) | i.maskUnlessPc(RN));
    }
    if (i.matches(0x0e200000, 0x0c200000)) { // vpush, vpop, vldm and vstm with write-back
      return new Add(i.register(RN), i.register(RN), i.signedBy(UP, 4 * i.field(0, 8)));
    }
    // mrc, vmov to a register, vmrs
    return i.matches(0x0f100010, 0x0e100010) ? new Other(i.maskUnlessPc(RT)) : NOTHING;
  }

  private static Instruction dataProcessing(Bits i) {
    if (i.matches(0x01900000, 0x01000000)) {
      return miscellaneous(i);
    }
    if (i.matches(0x01800000, 0x01000000)) { // tst, teq, cmp, cmn
      return NOTHING;
    }
    boolean adds = i.matches(0x03e00000, 0x02800000);
    if (adds || i.matches(0x03e00000, 0x02400000)) { // add or sub with an immediate
      int immediate = Integer.rotateRight(i.field(0, 8), 2 * i.field(8, 4));
      return new Add(i.register(RT), i.register(RN), adds ? immediate : -immediate);
    }
    return i.matches(0x03e00ff0, 0x01a00000) // mov
        ? new Add(i.register(RT), i.register(RM), 0)
        : new Other(i.mask(RT));
  }

  private static Instruction miscellaneous(Bits i) {
    if (i.matches(0x0ffffff0, 0x012fff10)) { // bx
      return new Add(PC, i.register(RM), 0);
    }
    if (i.matches(0x0ffffff0, 0x012fff30)) { // blx
      return new Call();
    }
    if (i.matches(0x0ff000f0, 0x01200070)) { // bkpt
      return new Trap();
    }
    if (i.matches(0x02000080, 0x80)) { // products of halfwords; smlalxy has two results
      return new Other(i.maskUnlessPc(RN) | (i.field(21, 2) == 2 ? i.maskUnlessPc(RT) : 0));
    }
    return new Other(i.maskUnlessPc(RT)); // movw, movt, clz, mrs, msr, hints
  }

  private static Instruction multiplyOrExtraTransfer(Bits i) {
    int pair = i.mask(RT) | i.mask(RT) << 1;
    if (i.matches(0x01000060, 0)) {
      boolean isLong = i.bit(23) || i.field(21, 2) == 2;
      return new Other(i.maskUnlessPc(RN) | (isLong ? i.maskUnlessPc(RT) : 0));
    }
    if (i.matches(0x60, 0)) { // ldrex, strex
      return new Other((i.field(20, 3) == 3 ? pair : i.mask(RT)) & ~(1 << PC));
    }
    if (i.bit(LOADS) || !i.bit(6)) { // bytes and halfwords
      return otherTransfer(i, i.bit(LOADS) ? i.maskUnlessPc(RT) : 0);
    }
    boolean loads = !i.bit(5); // ldrd, strd
    if (i.register(RT) % 2 != 0) {
      return new Trap();
    }
    return i.bit(22)
        ? indexed(i, loads, List.of(i.register(RT), i.register(RT) + 1), splitImmediate(i))
        : otherTransfer(i, loads ? pair : 0);
  }

  private static int splitImmediate(Bits i) {
    return i.field(8, 4) << 4 | i.field(0, 4);
  }

  private static Instruction singleTransfer(Bits i) {
    return i.matches(0x02400000, 0) // a word, with an immediate
        ? indexed(i, i.bit(LOADS), List.of(i.register(RT)), i.field(0, 12))
        : otherTransfer(i, i.bit(LOADS) ? i.mask(RT) : 0);
  }

  private static Instruction indexed(Bits i, boolean loads, List<Integer> registers, int distance) {
    return Transfer.indexed(
        loads, registers, i.register(RN), i.signedBy(UP, distance), i.bit(BEFORE), writesBack(i));
  }

  private static Instruction otherTransfer(Bits i, int loaded) {
    return new Other(loaded | (writesBack(i) ? i.maskUnlessPc(RN) : 0));
  }

  private static boolean writesBack(Bits i) {
    return !i.bit(BEFORE) || i.bit(WRITES_BACK);
  }

  private static Instruction media(Bits i) {
    if (i.matches(0x0ff000f0, 0x07f000f0)) { // udf
      return new Trap();
    }
    if (i.matches(0x0f800000, 0x07000000) || i.matches(0x0ff00000, 0x07800000)) {
      // Signed products, divisions and usad8; smlald has two results.
      return new Other(i.maskUnlessPc(RN) | (i.field(20, 4) == 4 ? i.maskUnlessPc(RT) : 0));
    }
    return new Other(i.maskUnlessPc(RT));
  }
}
