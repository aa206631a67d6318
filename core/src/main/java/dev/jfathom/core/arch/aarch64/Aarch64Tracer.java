package dev.jfathom.core.arch.aarch64;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.aarch64.Aarch64.FP;
import static dev.jfathom.core.arch.aarch64.Aarch64.LR;
import static dev.jfathom.core.arch.aarch64.Aarch64.SP;
import static dev.jfathom.core.arch.aarch64.Instruction.SP_OR_ZERO;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.PathTracer;
import dev.jfathom.core.memory.Memory;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Follows 64-bit moves, loads, stores and additions of constants exactly, and the write-back of any
 * transfer. Any other instruction only makes the registers that it writes unknown.
 */
final class Aarch64Tracer extends PathTracer {
  private static final int WORD = Long.BYTES;
  private static final long STACK_ALIGNMENT = -16;

  // The addressing modes of a load or store with an immediate.
  private static final int POST_INDEX = 0b01;
  private static final int PRE_INDEX = 0b11;

  /** How many registers each opcode of ld1 to st4 moves, a hex digit each from the right. */
  private static final long STRUCTURE_REGISTERS = 0x202_1303_0404L;

  private Instruction instruction = new Instruction(0);
  private long address;

  Aarch64Tracer() {
    super(Aarch64.INSTANCE);
  }

  @Override
  public CallerRule returnRule() {
    return new CallerRule(register(LR), register(SP), register(FP));
  }

  @Override
  protected int decode(Memory code, long address) {
    this.address = address;
    instruction = Instruction.at(code, address);
    return instruction.traps() || address % Instruction.SIZE != 0 ? 0 : Instruction.SIZE;
  }

  @Override
  protected @Nullable Event execute() {
    if (instruction.isCall()) {
      return Event.CALL;
    }
    if (instruction.isReturn()) {
      return Event.RETURN;
    }
    if (instruction.isDirectJump()) {
      return jump(address + instruction.branchOffset());
    }
    if (instruction.isJumpByRegister()) {
      setJumpTarget(general(instruction.rn()));
      return Definitions.jumpBy(code(), address, instruction.rn());
    }
    if (instruction.isConditionalBranch()) {
      fork(address + instruction.branchOffset());
    } else if (!executeTransfer()) {
      executeArithmetic();
    }
    return null;
  }

  /** False unless it is a load or a store whose address is a base and a constant. */
  private boolean executeTransfer() {
    Instruction i = instruction;
    boolean isVector = i.bit(26);
    if (i.matches(0x3a000000, 0x28000000)) { // ldp, stp
      int size = Integer.BYTES << (isVector ? i.field(30, 2) : i.field(31, 1));
      transfer(i.field(23, 2), i.signedField(15, 7) * size, !isVector && i.bit(31) ? 2 : 0);
    } else if (i.matches(0x3b200000, 0x38000000)) { // ldur, stur, and those with write-back
      transfer(i.field(10, 2), i.signedField(12, 9), i.matches(0xc4800000, 0xc0000000) ? 1 : 0);
    } else if (i.matches(0xff800000, 0xf9000000)) { // ldr, str
      transfer(0, i.wordOffset(), 1);
    } else if (i.matches(0xbfa00000, 0x0c800000)) { // ld1 to st4 with write-back
      long registers = STRUCTURE_REGISTERS >>> (4 * i.field(12, 4)) & 0xf;
      long bytes = registers * (i.bit(30) ? 2 * WORD : WORD);
      long base = register(i.rn());
      set(i.rn(), i.rm() == SP_OR_ZERO ? plus(base, bytes) : plusRegister(base, 1));
    } else {
      return false;
    }
    return true;
  }

  /** {@code words} counts the whole general registers that are moved. */
  private void transfer(int mode, long offset, int words) {
    Instruction i = instruction;
    long base = register(i.rn());
    long first = mode == POST_INDEX ? base : plus(base, offset);
    if (words == 0) {
      forget(WrittenRegisters.by(i) & ~(1L << SP));
    }
    for (int word = 0; word < words; word++) {
      int register = word == 0 ? i.rd() : i.rt2();
      long slot = plus(first, (long) word * WORD);
      if (!i.bit(22)) {
        store(slot, general(register));
      } else if (register != SP_OR_ZERO) {
        set(register, load(slot));
      }
    }
    if (mode == POST_INDEX || mode == PRE_INDEX) {
      set(i.rn(), plus(base, offset));
    }
  }

  private void executeArithmetic() {
    Instruction i = instruction;
    long written = WrittenRegisters.by(i);
    if (written == 0) {
      return;
    }
    if (i.addsImmediate()) {
      set(i.rd(), plus(register(i.rn()), i.addend()));
    } else if (i.matches(0xffe0ffe0, 0xaa0003e0)) { // mov
      set(i.rd(), general(i.rm()));
    } else if (i.rd() == SP && i.matches(0xbfe0fc00, 0x8b206000)) { // add or sub, uxtx
      set(SP, plusRegister(register(i.rn()), i.subtracts() ? -1 : 1));
    } else if (i.rd() == SP
        && i.matches(0xffc00000, 0x92400000) // and
        && Definitions.wideMask(i) == STACK_ALIGNMENT) {
      set(SP, aligned(general(i.rn())));
    } else {
      forget(written);
    }
  }

  private long plusRegister(long base, int sign) {
    OptionalLong constant = Definitions.constant(code(), address, instruction.rm());
    return constant.isPresent() ? plus(base, sign * constant.getAsLong()) : UNKNOWN;
  }

  /** A saved sp is already aligned, so aligning affects only the offset that was added to it. */
  private static long aligned(long sp) {
    long added = Expression.offset(sp, Expression.loads(sp));
    return plus(sp, (added & STACK_ALIGNMENT) - added);
  }

  private long general(int register) {
    return register == SP_OR_ZERO ? UNKNOWN : register(register);
  }
}
