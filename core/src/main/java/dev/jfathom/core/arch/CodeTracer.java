package dev.jfathom.core.arch;

import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Finds the caller of a frame that no unwind table describes. It follows the code forwards from the
 * frame's pc, keeping registers and stack slots as {@link Expression}s of their values at that pc.
 * This also works in the middle of a prologue or epilogue, because the code must recover its own
 * return address before it returns.
 *
 * <p>Both sides of a branch are followed, the fall-through first. {@link #next()} pauses at each
 * call and at each exit from the code, where the other methods describe the state.
 */
public interface CodeTracer {
  /** The reason why the trace has paused. */
  enum Event {
    /** A call, not yet made. The trace will go on after it. */
    CALL,
    RETURN,
    /** A direct jump to other code. */
    JUMP_OUT,
    JUMP_BY_REGISTER,
    /** A jump through a pointer in memory. */
    JUMP_BY_POINTER,
    /** A jump through an indexed table. */
    JUMP_BY_TABLE,
    /** Every path has been followed, or the budget is spent. */
    END
  }

  /**
   * Where control can go after one instruction.
   *
   * @param event null for an instruction at which {@link #next()} does not pause
   * @param next the following instruction or a jump's target; 0 if control does not go on
   * @param branch the target of a conditional branch; 0 for any other instruction
   */
  record Flow(@Nullable Event event, int length, long next, long branch) {}

  /** Decodes one instruction of the code in [start, end); null if there is none. Ends any trace. */
  @Nullable Flow flowAt(Memory code, long pc, long start, long end);

  /** Begins a trace at pc that stays within [start, end) and decodes a bounded amount of code. */
  void start(Memory code, long pc, long start, long end, int instructionBudget);

  Event next();

  /** The address after the current instruction. */
  long nextPc();

  long register(int register);

  /** Where a {@link Event#JUMP_BY_REGISTER} goes. */
  long jumpTarget();

  /** The word at an address, which the traced code may have stored. */
  long load(long address);

  /** The address at which this path has first stored a value; unknown if it has not. */
  long whereStored(long value);

  /** The caller that a return instruction would go to now. */
  CallerRule returnRule();

  /**
   * The caller, assuming that sp is at the bottom of a frame whose top words are the saved fp and
   * pc.
   */
  CallerRule frameRule(int frameBytes);
}
