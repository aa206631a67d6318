package dev.jfathom.core.arch.x86;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.x86.Instruction.NO_REGISTER;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.PathTracer;
import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Follows word-sized moves, pushes, pops and additions of constants exactly. Any other instruction
 * only makes the registers that it writes unknown.
 */
final class X86Tracer extends PathTracer {
  /** How many registers pusha saves. */
  private static final int LEGACY_REGISTERS = 8;

  private final X86 cpu;
  private final int word;
  private final int sp;
  private final int fp;
  private final Instruction instruction;

  X86Tracer(X86 cpu) {
    super(cpu);
    this.cpu = cpu;
    word = cpu.wordSize();
    sp = cpu.spRegister();
    fp = cpu.fpRegister();
    instruction = new Instruction(word);
  }

  @Override
  public CallerRule returnRule() {
    return new CallerRule(load(register(sp)), plus(register(sp), word), register(fp));
  }

  @Override
  protected int decode(Memory code, long address) {
    return instruction.decode(code, address) ? instruction.length : 0;
  }

  @Override
  protected boolean mayChangeFlow() {
    return instruction.isBranch()
        || instruction.opcode == 0xf4 /* hlt */
        || instruction.opcode == 0x0b /* ud2 */;
  }

  @Override
  protected @Nullable Event execute() {
    if (instruction.map == Instruction.ONE_BYTE_MAP) {
      return executeOneByteOpcode();
    }
    boolean legacy = instruction.map == Instruction.MAP_0F && !instruction.isVector;
    if (legacy && (instruction.opcode & 0xf0) == 0x80) { // jcc
      fork(nextPc() + instruction.immediate);
    } else if (legacy && instruction.opcode == 0x0b) { // ud2
      endPath();
    } else {
      overwrite(WrittenRegisters.by(instruction));
    }
    return null;
  }

  private @Nullable Event executeOneByteOpcode() {
    switch (instruction.opcode) {
      case 0xc2, 0xc3 -> {
        return Event.RETURN;
      }
      case 0xe8 -> {
        if (instruction.immediate != 0) {
          return Event.CALL;
        }
        push(UNKNOWN); // a call of the next instruction, made to learn its address
      }
      case 0xe9, 0xeb -> {
        return jump(nextPc() + instruction.immediate);
      }
      case 0xff -> {
        return executeGroup5();
      }
      case 0xcc, 0xf4 -> endPath(); // int3, hlt
      case 0x68, 0x6a, 0x9c -> push(UNKNOWN); // push immediate, pushf
      case 0x9d -> pop(); // popf
      case 0x60 -> pushAll();
      case 0x61 -> popAll();
      case 0x8f -> writeOperand(pop());
      case 0xc9 -> { // leave
        set(sp, register(fp));
        set(fp, pop());
      }
      default -> {
        switch (instruction.opcode & 0xf8) {
          case 0x50 -> push(register(cpu.registerNumbered(instruction.opcodeRegister())));
          case 0x58 -> set(cpu.registerNumbered(instruction.opcodeRegister()), pop());
          case 0x70, 0x78, 0xe0 -> fork(nextPc() + instruction.immediate); // jcc, loop
          default -> executeDataMove();
        }
      }
    }
    return null;
  }

  /** Inc, dec, call, jmp and push with a ModRM operand. */
  private @Nullable Event executeGroup5() {
    switch (instruction.reg & 7) {
      case 2 -> {
        return Event.CALL;
      }
      case 4 -> {
        setJumpTarget(readOperand());
        if (instruction.rm != NO_REGISTER) {
          return Event.JUMP_BY_REGISTER;
        }
        return instruction.index == NO_REGISTER ? Event.JUMP_BY_POINTER : Event.JUMP_BY_TABLE;
      }
      case 6 -> push(readOperand());
      default -> overwrite(WrittenRegisters.by(instruction));
    }
    return null;
  }

  private void executeDataMove() {
    int opcode = instruction.isWide ? instruction.opcode : 0;
    int member = instruction.reg & 7;
    if (opcode == 0x89) { // mov to operand
      writeOperand(register(cpu.registerNumbered(instruction.reg)));
    } else if (opcode == 0x8b) { // mov from operand
      set(cpu.registerNumbered(instruction.reg), readOperand());
    } else if (opcode == 0x8d) { // lea
      set(cpu.registerNumbered(instruction.reg), address());
    } else if ((opcode == 0x81 || opcode == 0x83)
        && (member == 0 || member == 5) // add, sub
        && instruction.rm != NO_REGISTER) {
      writeOperand(
          plus(readOperand(), member == 0 ? instruction.immediate : -instruction.immediate));
    } else {
      overwrite(WrittenRegisters.by(instruction));
    }
  }

  private long address() {
    return instruction.base == NO_REGISTER || instruction.index != NO_REGISTER
        ? UNKNOWN
        : plus(register(cpu.registerNumbered(instruction.base)), instruction.displacement);
  }

  private long readOperand() {
    return instruction.rm == NO_REGISTER
        ? load(address())
        : register(cpu.registerNumbered(instruction.rm));
  }

  private void writeOperand(long value) {
    if (instruction.rm == NO_REGISTER) {
      store(address(), value);
    } else {
      set(cpu.registerNumbered(instruction.rm), value);
    }
  }

  private void push(long value) {
    set(sp, plus(register(sp), -word));
    store(register(sp), value);
  }

  private long pop() {
    long value = load(register(sp));
    set(sp, plus(register(sp), word));
    return value;
  }

  private void pushAll() {
    for (int number = 0; number < LEGACY_REGISTERS; number++) {
      push(register(cpu.registerNumbered(number)));
    }
  }

  private void popAll() {
    for (int number = LEGACY_REGISTERS - 1; number >= 0; number--) {
      long value = pop();
      if (cpu.registerNumbered(number) != sp) {
        set(cpu.registerNumbered(number), value);
      }
    }
  }

  private void overwrite(int registers) {
    for (int left = registers; left != 0; left &= left - 1) {
      set(cpu.registerNumbered(Integer.numberOfTrailingZeros(left)), UNKNOWN);
    }
  }
}
