package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.MalformedElfException;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the {@code DW_OP} operations that call frame information may use (DWARF 5, 2.5.1). The
 * only memory that it reads is the stack copy. Reusable.
 */
final class ExpressionMachine {
  private static final int DEREF = 0x06;
  private static final int CONST1U = 0x08;
  private static final int CONST1S = 0x09;
  private static final int CONST2U = 0x0a;
  private static final int CONST2S = 0x0b;
  private static final int CONST4U = 0x0c;
  private static final int CONST4S = 0x0d;
  private static final int CONST8U = 0x0e;
  private static final int CONST8S = 0x0f;
  private static final int CONSTU = 0x10;
  private static final int CONSTS = 0x11;
  private static final int DUP = 0x12;
  private static final int DROP = 0x13;
  private static final int OVER = 0x14;
  private static final int PICK = 0x15;
  private static final int SWAP = 0x16;
  private static final int ROT = 0x17;
  private static final int ABS = 0x19;
  private static final int AND = 0x1a;
  private static final int DIV = 0x1b;
  private static final int MINUS = 0x1c;
  private static final int MOD = 0x1d;
  private static final int MUL = 0x1e;
  private static final int NEG = 0x1f;
  private static final int NOT = 0x20;
  private static final int OR = 0x21;
  private static final int PLUS = 0x22;
  private static final int PLUS_UCONST = 0x23;
  private static final int SHL = 0x24;
  private static final int SHR = 0x25;
  private static final int SHRA = 0x26;
  private static final int XOR = 0x27;
  private static final int BRA = 0x28;
  private static final int EQ = 0x29;
  private static final int GE = 0x2a;
  private static final int GT = 0x2b;
  private static final int LE = 0x2c;
  private static final int LT = 0x2d;
  private static final int NE = 0x2e;
  private static final int SKIP = 0x2f;
  private static final int LIT0 = 0x30;
  private static final int LIT31 = 0x4f;
  private static final int BREG0 = 0x70;
  private static final int BREG31 = 0x8f;
  private static final int BREGX = 0x92;
  private static final int DEREF_SIZE = 0x94;
  private static final int NOP = 0x96;

  private static final int MAX_DEPTH = 64;
  private static final int MAX_STEPS = 1000;

  private final long[] stack = new long[MAX_DEPTH];
  private final int wordSize;
  private int depth;
  private long result;
  private @Nullable StopReason failure;

  ExpressionMachine(int wordSize) {
    this.wordSize = wordSize;
  }

  /** Pushes a value for the next evaluation to start with. */
  void push(long value) {
    if (depth == MAX_DEPTH) {
      throw new MalformedElfException("an expression overflows its stack");
    }
    stack[depth++] = PointerEncoding.toWord(value, wordSize);
  }

  /** Returns null if there is a {@link #result()}, and otherwise why not. */
  @Nullable StopReason evaluate(Expression expression, Registers frame, StackSnapshot snapshot) {
    ByteReader code = expression.rewind();
    failure = null;
    try {
      for (int steps = 0; code.hasMore() && failure == null; steps++) {
        if (steps == MAX_STEPS) {
          return StopReason.NO_CALLER;
        }
        execute(code, frame, snapshot);
      }
      result = pop();
      return failure;
    } catch (MalformedElfException e) {
      return StopReason.NO_CALLER;
    } finally {
      depth = 0;
    }
  }

  long result() {
    return result;
  }

  /** The reason to report when a word lies outside the stack copy. */
  static StopReason reasonForMissing(long address, StackSnapshot snapshot) {
    return address >= snapshot.stackStart() ? StopReason.COPY_EXHAUSTED : StopReason.NO_CALLER;
  }

  private void execute(ByteReader code, Registers frame, StackSnapshot snapshot) {
    int opcode = code.u8();
    if (opcode >= LIT0 && opcode <= LIT31) {
      push(opcode - LIT0);
    } else if (opcode >= BREG0 && opcode <= BREG31) {
      push(register(frame, opcode - BREG0) + code.sleb());
    } else {
      switch (opcode) {
        case NOP -> {}
        case DROP -> pop();
        case SWAP -> sinkTop(1);
        case ROT -> sinkTop(2);
        case SKIP -> code.skip((short) code.u16());
        case BRA -> {
          short distance = (short) code.u16();
          code.skip(pop() == 0 ? 0 : distance);
        }
        case BREGX -> push(register(frame, (int) code.uleb()) + code.sleb());
        case DEREF -> push(load(snapshot, pop(), wordSize));
        case DEREF_SIZE -> push(load(snapshot, pop(), code.u8()));
        default -> push(compute(opcode, code));
      }
    }
  }

  private long compute(int opcode, ByteReader code) {
    return switch (opcode) {
      case CONST1U -> code.u8();
      case CONST1S -> (byte) code.u8();
      case CONST2U -> code.u16();
      case CONST2S -> (short) code.u16();
      case CONST4U -> code.u32();
      case CONST4S -> (int) code.u32();
      case CONST8U, CONST8S -> code.u64();
      case CONSTU -> code.uleb();
      case CONSTS -> code.sleb();
      case DUP -> peek(0);
      case OVER -> peek(1);
      case PICK -> peek(code.u8());
      case ABS -> Math.abs(signed(pop()));
      case NEG -> -pop();
      case NOT -> ~pop();
      case PLUS_UCONST -> pop() + code.uleb();
      default -> {
        long right = pop();
        yield combine(opcode, pop(), right);
      }
    };
  }

  private long combine(int opcode, long left, long right) {
    if (right == 0 && (opcode == DIV || opcode == MOD)) {
      throw new MalformedElfException("an expression divides by zero");
    }
    return switch (opcode) {
      case AND -> left & right;
      case OR -> left | right;
      case XOR -> left ^ right;
      case PLUS -> left + right;
      case MINUS -> left - right;
      case MUL -> left * right;
      case DIV -> signed(left) / signed(right);
      case MOD -> Long.remainderUnsigned(left, right);
      case SHL -> left << right;
      case SHR -> left >>> right;
      case SHRA -> signed(left) >> right;
      case EQ -> left == right ? 1 : 0;
      case NE -> left != right ? 1 : 0;
      case GE -> signed(left) >= signed(right) ? 1 : 0;
      case GT -> signed(left) > signed(right) ? 1 : 0;
      case LE -> signed(left) <= signed(right) ? 1 : 0;
      case LT -> signed(left) < signed(right) ? 1 : 0;
      default -> throw new MalformedElfException("unknown operation in an expression");
    };
  }

  private long register(Registers frame, int register) {
    if (!frame.has(register)) {
      failure = StopReason.NO_CALLER;
    }
    return frame.get(register);
  }

  private long load(StackSnapshot snapshot, long address, int size) {
    if (!snapshot.holds(address)) {
      failure = reasonForMissing(address, snapshot);
    }
    long word = snapshot.word(address);
    return size >= Long.BYTES ? word : word & ((1L << (size * Byte.SIZE)) - 1);
  }

  /** Moves the top value below the next ones. */
  private void sinkTop(int places) {
    long top = peek(0);
    for (int i = 0; i < places; i++) {
      stack[depth - 1 - i] = peek(i + 1);
    }
    stack[depth - 1 - places] = top;
  }

  private long signed(long word) {
    return wordSize == Long.BYTES ? word : (int) word;
  }

  private long pop() {
    long top = peek(0);
    depth--;
    return top;
  }

  private long peek(int below) {
    if (below >= depth) {
      throw new MalformedElfException("an expression underflows its stack");
    }
    return stack[depth - 1 - below];
  }
}
