package dev.jfathom.core.arch.arm32;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.arm32.Arm32.FP;
import static dev.jfathom.core.arch.arm32.Arm32.LR;
import static dev.jfathom.core.arch.arm32.Arm32.PC;
import static dev.jfathom.core.arch.arm32.Arm32.SP;
import static dev.jfathom.core.arch.arm32.Arm32.THUMB_FP;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.PathTracer;
import dev.jfathom.core.arch.arm32.Instruction.Add;
import dev.jfathom.core.arch.arm32.Instruction.Branch;
import dev.jfathom.core.arch.arm32.Instruction.Call;
import dev.jfathom.core.arch.arm32.Instruction.IfThen;
import dev.jfathom.core.arch.arm32.Instruction.Other;
import dev.jfathom.core.arch.arm32.Instruction.Transfer;
import dev.jfathom.core.arch.arm32.Instruction.Trap;
import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Follows moves, loads and stores of words and additions of constants exactly. Any other
 * instruction only makes the registers that it writes unknown.
 */
final class Arm32Tracer extends PathTracer {
  private Instruction instruction = Instruction.NOTHING;
  private long address;
  private long followingAddress;
  private boolean conditional;
  private int leftInBlock;

  /** Whether a conditional change of sp was skipped, so the rest of that epilogue must be too. */
  private boolean skipping;

  Arm32Tracer() {
    super(Arm32.INSTANCE);
  }

  @Override
  public CallerRule returnRule() {
    return new CallerRule(register(LR), register(SP), register(FP), register(THUMB_FP));
  }

  @Override
  protected int decode(Memory code, long address) {
    boolean inSequence = address == followingAddress;
    int length;
    if (address % 2 != 0) {
      conditional = inSequence && leftInBlock > 0;
      instruction = ThumbEncoding.decode(code, address - 1);
      length = ThumbEncoding.length(code, address - 1);
    } else {
      conditional = ArmEncoding.isConditional(code, address);
      instruction = address % Integer.BYTES == 0 ? ArmEncoding.decode(code, address) : new Trap();
      length = Integer.BYTES;
    }
    leftInBlock = conditional ? leftInBlock - 1 : 0;
    skipping &= inSequence && conditional;
    this.address = address;
    followingAddress = address + length;
    return length;
  }

  @Override
  protected @Nullable Event execute() {
    if (conditional && !isWorthTaking()) {
      return null;
    }
    switch (instruction) {
      case Call _ -> {
        return Event.CALL;
      }
      case Branch branch when branch.conditional() || conditional ->
          fork(address + branch.distance());
      case Branch branch -> {
        return jump(address + branch.distance());
      }
      case Add add when add.target() == PC -> {
        setJumpTarget(general(add.source()));
        return add.source() == LR ? Event.RETURN : Event.JUMP_BY_REGISTER;
      }
      case Add add -> set(add.target(), plus(general(add.source()), add.addend()));
      case Transfer transfer -> {
        return transfer(transfer);
      }
      case Other other when writes(PC) -> {
        return Event.JUMP_BY_TABLE;
      }
      case Other other -> forget(other.written());
      case IfThen block -> leftInBlock = block.count();
      case Trap _ -> endPath();
    }
    return null;
  }

  /**
   * Among conditional instructions, only calls and jumps are executed. The others are skipped, and
   * the registers that they write become unknown.
   */
  private boolean isWorthTaking() {
    if (writes(PC)) {
      if (!skipping && !(instruction instanceof Branch)) {
        fork(nextPc());
      }
      return !skipping;
    }
    if (instruction instanceof Call) {
      return true;
    }
    if (writes(SP)) {
      skipping = true;
    } else {
      forget(instruction.written());
    }
    return false;
  }

  private @Nullable Event transfer(Transfer transfer) {
    long base = general(transfer.base());
    // A single load of the pc is a return only if it is a pop. Otherwise it is an indirect jump.
    boolean returns = transfer.base() == SP || transfer.registers().size() > 1;
    long slot = plus(base, transfer.offset());
    for (int register : transfer.registers()) {
      if (!transfer.loads()) {
        store(slot, general(register));
      } else if (register != PC) {
        set(register, load(slot));
      } else if (returns) {
        set(LR, load(slot));
      } else {
        setJumpTarget(load(slot));
      }
      slot = plus(slot, Integer.BYTES);
    }
    if (transfer.step() != 0) {
      set(transfer.base(), plus(base, transfer.step()));
    }
    if (!writes(PC)) {
      return null;
    }
    return returns ? Event.RETURN : Event.JUMP_BY_POINTER;
  }

  private boolean writes(int register) {
    return (instruction.written() >> register & 1) != 0;
  }

  private long general(int register) {
    return register == PC ? UNKNOWN : register(register);
  }
}
