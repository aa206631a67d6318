package dev.jfathom.core.arch.aarch64;

import static dev.jfathom.core.arch.aarch64.Instruction.SP_OR_ZERO;

import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.memory.Memory;
import java.util.OptionalLong;

/**
 * Searches backwards from an instruction for the one that set a register. What x86 does in one
 * instruction takes several on aarch64, and a trace can begin between them.
 */
final class Definitions {
  /**
   * How many instructions back a write to a register is looked for. It can be far from its use:
   * HotSpot sets the stride once for the eight stores that save the vector registers.
   */
  private static final int MAX_DISTANCE = 16;

  private static final Instruction NONE = new Instruction(0);

  private Definitions() {}

  /** What kind of jump the {@code br} at an address is. */
  static Event jumpBy(Memory code, long address, int register) {
    long filledAt = find(code, address, register);
    Instruction source = filledAt == 0 ? NONE : Instruction.at(code, filledAt);
    boolean addsPageOffset =
        source.addsImmediate() && of(code, filledAt, source.rn()).takesAddress();
    if (source.movesImmediate() || addsPageOffset) {
      return Event.JUMP_OUT;
    }
    if (source.addsRegister() || source.matches(0xffe00c00, 0xf8600800)) { // ldr with an index
      return Event.JUMP_BY_TABLE;
    }
    boolean loadsLiteral = source.matches(0xff000000, 0x58000000);
    boolean loadsField =
        source.loadsWord() && source.rn() != Aarch64.SP && source.rn() != Aarch64.FP;
    return loadsLiteral || loadsField ? Event.JUMP_BY_POINTER : Event.JUMP_BY_REGISTER;
  }

  /** The register's value at an address, if one instruction has set it to a constant. */
  static OptionalLong constant(Memory code, long address, int register) {
    Instruction source = of(code, address, register);
    long shifted = (long) source.field(5, 16) << (source.field(21, 2) * Short.SIZE);
    if (source.matches(0x7f800000, 0x52800000)) { // movz
      return OptionalLong.of(shifted);
    }
    if (source.matches(0xff800000, 0x92800000)) { // movn
      return OptionalLong.of(~shifted);
    }
    boolean movesMask = source.matches(0xffc00000, 0xb2400000) && source.rn() == SP_OR_ZERO; // orr
    return movesMask ? OptionalLong.of(wideMask(source)) : OptionalLong.empty();
  }

  /**
   * The immediate of a logical instruction whose pattern is 64 bits long: a rotated run of ones.
   */
  static long wideMask(Instruction logical) {
    return Long.rotateRight(-1L >>> (Long.SIZE - 1 - logical.field(10, 6)), logical.field(16, 6));
  }

  private static Instruction of(Memory code, long address, int register) {
    long filledAt = find(code, address, register);
    return filledAt == 0 ? NONE : Instruction.at(code, filledAt);
  }

  /** The address of the last write to the register; 0 if the straight-line code before has none. */
  private static long find(Memory code, long address, int register) {
    for (long distance = 1; distance <= MAX_DISTANCE; distance++) {
      long at = address - distance * Instruction.SIZE;
      Instruction i = Instruction.at(code, at);
      if (i.isCall() || i.isDirectJump() || i.isJumpByRegister() || i.isReturn() || i.traps()) {
        return 0;
      }
      if ((WrittenRegisters.by(i) >>> register & 1) != 0) {
        return at;
      }
    }
    return 0;
  }
}
