package dev.jfathom.pe;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/**
 * Unwinds an epilogue, which has no unwind codes. The calling convention fixes its form instead:
 * one instruction that frees the frame, then pops, and then a return or a tail call. Up to the
 * first pop, the unwind codes still hold.
 */
final class Epilogue {
  private static final int MAX_POPS = 16;
  private static final int REX = 0x40;
  private static final int REX_B = 1;
  private static final int REX_W = 8;
  private static final int POP = 0x58;
  private static final int RETURN_AND_POP = 0xc2;
  private static final int RETURN = 0xc3;
  private static final int JUMP = 0xe9;
  private static final int SHORT_JUMP = 0xeb;
  private static final int REPEAT = 0xf3;
  private static final int INDIRECT = 0xff;

  // In the byte after INDIRECT.
  private static final int OPERATION_MASK = 0x38;
  private static final int INDIRECT_JUMP = 0x20;
  private static final int JUMP_BY_GLOBAL = 0x25;

  private Epilogue() {}

  /** Null unless the code from the pc on is pops followed by an exit. */
  static @Nullable CallerRule ruleAt(MemoryReader memory, RuntimeFunction function, long pc) {
    long sp = Expression.register(X86_64.RSP);
    long fp = Expression.register(X86_64.RBP);
    long at = pc;
    for (int pops = 0; pops <= MAX_POPS; pops++) {
      int rex = (memory.u8(at) & 0xf0) == REX ? memory.u8(at++) : 0;
      int opcode = memory.u8(at++);
      if ((opcode & ~7) != POP) {
        return isExit(memory, function, rex, opcode, at) ? UnwindCodes.returnRule(sp, fp) : null;
      }
      fp = opcode == POP + UnwindCodes.RBP && (rex & REX_B) == 0 ? Expression.load(sp) : fp;
      sp = Expression.plus(sp, Long.BYTES);
    }
    return null;
  }

  /** Compilers mark an indirect tail call with REX.W, to tell it from the jump of a switch. */
  private static boolean isExit(
      MemoryReader memory, RuntimeFunction function, int rex, int opcode, long operands) {
    int first = memory.u8(operands);
    return switch (opcode) {
      case RETURN, RETURN_AND_POP -> true;
      case REPEAT -> first == RETURN;
      case JUMP -> leaves(function, operands + Integer.BYTES + memory.s32(operands));
      case SHORT_JUMP -> leaves(function, operands + 1 + (byte) first);
      case INDIRECT ->
          first == JUMP_BY_GLOBAL
              || ((rex & REX_W) != 0 && (first & OPERATION_MASK) == INDIRECT_JUMP);
      default -> false;
    };
  }

  private static boolean leaves(RuntimeFunction function, long target) {
    return target == function.begin() || !function.contains(target);
  }
}
