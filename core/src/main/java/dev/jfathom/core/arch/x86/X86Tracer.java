package dev.jfathom.core.arch.x86;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.x86.Instruction.NO_REGISTER;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.TraceState;
import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Follows word-sized moves, pushes, pops and additions of constants exactly. Any other instruction
 * only makes the registers that it writes unknown.
 */
final class X86Tracer implements CodeTracer {
  /** What pusha saves. */
  private static final int LEGACY_REGISTERS = 8;

  private final X86 cpu;
  private final int word;
  private final int sp;
  private final int fp;
  private final Instruction instruction;
  private final TraceState state;
  private Memory code = (address, into, offset, length) -> 0;
  private long pc;
  private long start;
  private long end;
  private int budget;
  private int realignments;
  private long jumpTarget;
  private boolean pathEnded;
  private boolean inCall;

  X86Tracer(X86 cpu) {
    this.cpu = cpu;
    word = cpu.wordSize();
    sp = cpu.spRegister();
    fp = cpu.fpRegister();
    instruction = new Instruction(word);
    state = new TraceState(cpu.registerCount());
  }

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
      for (int register = 0; register < cpu.registerCount(); register++) {
        if (register != sp && (cpu.calleeSaved() >> register & 1) == 0) {
          set(register, UNKNOWN);
        }
      }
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
    return new CallerRule(load(register(sp)), plus(register(sp), word), register(fp));
  }

  @Override
  public CallerRule frameRule(int frameBytes) {
    long callerSp = plus(register(sp), frameBytes);
    return new CallerRule(load(plus(callerSp, -word)), callerSp, load(plus(callerSp, -2 * word)));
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
      pathEnded = !state.store(address(), value);
    } else {
      set(cpu.registerNumbered(instruction.rm), value);
    }
  }

  private void push(long value) {
    set(sp, plus(register(sp), -word));
    pathEnded = !state.store(register(sp), value);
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

  /** An sp that cannot be computed still pairs each later pop with its push. */
  private void set(int register, long value) {
    boolean lostSp = register == sp && value == UNKNOWN;
    state.set(register, lostSp ? Expression.opaque(realignments++) : value);
  }

  private boolean isInside(long address) {
    return address >= start && address < end;
  }
}
