package dev.jfathom.core.arch.x86_64;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.x86_64.Instruction.NO_REGISTER;
import static dev.jfathom.core.arch.x86_64.X86_64.DWARF;
import static dev.jfathom.core.arch.x86_64.X86_64.RBP;
import static dev.jfathom.core.arch.x86_64.X86_64.RSP;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.TraceState;
import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Follows 64-bit moves, pushes, pops and additions of constants exactly. Any other instruction only
 * makes the registers that it writes unknown.
 */
final class X86Tracer implements CodeTracer {
  private static final int WORD = Long.BYTES;

  private final Instruction instruction = new Instruction();
  private final TraceState state = new TraceState(DWARF.length);
  private Memory code = (address, into, offset, length) -> 0;
  private long pc;
  private long start;
  private long end;
  private int budget;
  private int realignments;
  private long jumpTarget;
  private boolean pathEnded;
  private boolean inCall;

  @Override
  public void start(Memory code, long pc, long start, long end, int instructionBudget) {
    this.code = code;
    this.pc = pc;
    this.start = start;
    this.end = end;
    budget = instructionBudget;
    realignments = 0;
    pathEnded = false;
    inCall = false;
    state.reset();
  }

  @Override
  public Event next() {
    if (inCall) {
      inCall = false;
      overwrite(WrittenRegisters.BY_CALL);
    }
    while (budget > 0 && (!pathEnded || state.hasFork())) {
      budget--;
      if (pathEnded) {
        pc = state.resumeFork();
      }
      pathEnded = !isInside(pc) || !state.visit(pc) || !instruction.decode(code, pc);
      if (!pathEnded) {
        pc += instruction.length;
        Event event = execute();
        if (event != null) {
          inCall = event == Event.CALL;
          pathEnded = !inCall;
          return event;
        }
      }
    }
    return Event.END;
  }

  @Override
  public long nextPc() {
    return pc;
  }

  @Override
  public long register(int register) {
    return state.get(register);
  }

  @Override
  public long jumpTarget() {
    return jumpTarget;
  }

  @Override
  public long load(long address) {
    return state.load(address);
  }

  @Override
  public CallerRule returnRule() {
    return new CallerRule(load(register(RSP)), plus(register(RSP), WORD), register(RBP));
  }

  @Override
  public CallerRule frameRule(int frameBytes) {
    long callerSp = plus(register(RSP), frameBytes);
    return new CallerRule(load(plus(callerSp, -WORD)), callerSp, load(plus(callerSp, -2 * WORD)));
  }

  private @Nullable Event execute() {
    if (instruction.map == Instruction.ONE_BYTE_MAP) {
      return executeOneByteOpcode();
    }
    boolean legacy = instruction.map == Instruction.MAP_0F && !instruction.isVector;
    if (legacy && (instruction.opcode & 0xf0) == 0x80) { // jcc
      state.fork(pc + instruction.immediate);
    } else if (legacy && instruction.opcode == 0x0b) { // ud2
      pathEnded = true;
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
        if (!isInside(pc + instruction.immediate)) {
          return Event.JUMP_OUT;
        }
        pc += instruction.immediate;
      }
      case 0xff -> {
        return executeGroup5();
      }
      case 0xcc, 0xf4 -> pathEnded = true; // int3, hlt
      case 0x68, 0x6a, 0x9c -> push(UNKNOWN); // push immediate, pushf
      case 0x9d -> pop(); // popf
      case 0x8f -> writeOperand(pop());
      case 0xc9 -> { // leave
        set(RSP, register(RBP));
        set(RBP, pop());
      }
      default -> {
        switch (instruction.opcode & 0xf8) {
          case 0x50 -> push(register(DWARF[instruction.opcodeRegister()]));
          case 0x58 -> set(DWARF[instruction.opcodeRegister()], pop());
          case 0x70, 0x78, 0xe0 -> state.fork(pc + instruction.immediate); // jcc, loop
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
        jumpTarget = readOperand();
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
      writeOperand(register(DWARF[instruction.reg]));
    } else if (opcode == 0x8b) { // mov from operand
      set(DWARF[instruction.reg], readOperand());
    } else if (opcode == 0x8d) { // lea
      set(DWARF[instruction.reg], address());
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
        : plus(register(DWARF[instruction.base]), instruction.displacement);
  }

  private long readOperand() {
    return instruction.rm == NO_REGISTER ? load(address()) : register(DWARF[instruction.rm]);
  }

  private void writeOperand(long value) {
    if (instruction.rm == NO_REGISTER) {
      pathEnded = !state.store(address(), value);
    } else {
      set(DWARF[instruction.rm], value);
    }
  }

  private void push(long value) {
    set(RSP, plus(register(RSP), -WORD));
    pathEnded = !state.store(register(RSP), value);
  }

  private long pop() {
    long value = load(register(RSP));
    set(RSP, plus(register(RSP), WORD));
    return value;
  }

  private void overwrite(int registers) {
    for (int left = registers; left != 0; left &= left - 1) {
      set(DWARF[Integer.numberOfTrailingZeros(left)], UNKNOWN);
    }
  }

  /** An sp that cannot be computed still pairs each later pop with its push. */
  private void set(int register, long value) {
    boolean lostSp = register == RSP && value == UNKNOWN;
    state.set(register, lostSp ? Expression.opaque(realignments++) : value);
  }

  private boolean isInside(long address) {
    return address >= start && address < end;
  }
}
