package dev.jfathom.pe;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/**
 * Turns x64 unwind codes into the rule for one pc. The codes list the steps of a function's
 * prologue, the last step first, so the rule undoes those that have run:
 *
 * <pre>
 * UNWIND_INFO  version and flags, prologue size, number of slots, frame register and offset, slots
 * slot         where the step's instruction ends, operation and operand (4 bits each)
 * </pre>
 */
public final class UnwindCodes {
  private static final int PROLOGUE_SIZE_AT = 1;
  private static final int SLOT_COUNT_AT = 2;
  private static final int FRAME_REGISTER_AT = 3;
  private static final int SLOTS_AT = 4;
  private static final int SLOT_SIZE = 2;
  private static final int VERSION_MASK = 7;

  /** In the first byte: a RUNTIME_FUNCTION follows the slots, and its codes apply too. */
  private static final int CHAINED = 4 << 3;

  private static final int MAX_CHAIN = 32;

  private static final int PUSH = 0;
  private static final int ALLOCATE_LARGE = 1;
  private static final int ALLOCATE_SMALL = 2;
  private static final int SET_FRAME_REGISTER = 3;
  private static final int SAVE = 4;
  private static final int SAVE_FAR = 5;
  private static final int EPILOGUE = 6;
  private static final int SAVE_XMM = 8;
  private static final int SAVE_XMM_FAR = 9;

  /** An addition of .NET on Unix, for a frame register more than 240 bytes above sp. */
  private static final int SET_FRAME_REGISTER_FAR = 11;

  private static final int FRAME_OFFSET_UNIT = 16;

  /** The number of rbp in instructions and in unwind codes. */
  static final int RBP = 5;

  private final MemoryReader memory;
  private long sp = Expression.register(X86_64.RSP);
  private long fp = Expression.register(X86_64.RBP);

  private UnwindCodes(MemoryReader memory) {
    this.memory = memory;
  }

  /**
   * The rule for any instruction of a function; null if its codes are not valid or not known.
   *
   * @param isReturnAddress if so, the pc is in no epilogue, whatever instructions follow it
   */
  public static @Nullable CallerRule ruleAt(
      MemoryReader memory, RuntimeFunction function, long pc, boolean isReturnAddress) {
    long offset = pc - function.begin();
    boolean mayBeLeaving =
        !isReturnAddress && offset >= memory.u8(function.unwindInfo() + PROLOGUE_SIZE_AT);
    CallerRule leaving = mayBeLeaving ? Epilogue.ruleAt(memory, function, pc) : null;
    return leaving != null ? leaving : new UnwindCodes(memory).undo(function, offset);
  }

  /** The rule for a return that finds its address at this sp. */
  public static CallerRule returnRule(long sp, long fp) {
    return new CallerRule(Expression.load(sp), Expression.plus(sp, Long.BYTES), fp);
  }

  private @Nullable CallerRule undo(RuntimeFunction first, long offset) {
    RuntimeFunction function = first;
    for (int link = 0; link < MAX_CHAIN; link++) {
      long info = function.unwindInfo();
      int version = memory.u8(info) & VERSION_MASK;
      if (version == 0 || version > 2 || !undoSteps(info, link == 0 ? offset : Long.MAX_VALUE)) {
        return null;
      }
      if ((memory.u8(info) & CHAINED) == 0) {
        return returnRule(sp, fp);
      }
      long evenSlots = (memory.u8(info + SLOT_COUNT_AT) + 1L) & ~1L;
      function =
          RuntimeFunction.read(memory, first.base(), info + SLOTS_AT + evenSlots * SLOT_SIZE);
    }
    return null;
  }

  /** Returns false if an operation is not known. */
  private boolean undoSteps(long info, long offset) {
    long end = info + SLOTS_AT + (long) memory.u8(info + SLOT_COUNT_AT) * SLOT_SIZE;
    // Registers are saved relative to the bottom of the fixed frame, which the frame register
    // gives.
    long bottom = sp;
    for (long slot = info + SLOTS_AT; slot < end; slot += (long) slotsOf(slot) * SLOT_SIZE) {
      int operation = operationOf(slot);
      if (slotsOf(slot) == 0) {
        return false;
      }
      if (memory.u8(slot) <= offset
          && (operation == SET_FRAME_REGISTER || operation == SET_FRAME_REGISTER_FAR)) {
        bottom = belowFrameRegister(info, slot);
      }
    }
    for (long slot = info + SLOTS_AT; slot < end; slot += (long) slotsOf(slot) * SLOT_SIZE) {
      if (memory.u8(slot) <= offset) {
        undoStep(slot, bottom);
      }
    }
    return true;
  }

  private void undoStep(long slot, long bottom) {
    int operand = operandOf(slot);
    switch (operationOf(slot)) {
      case PUSH -> {
        fp = operand == RBP ? Expression.load(sp) : fp;
        sp = Expression.plus(sp, Long.BYTES);
      }
      case ALLOCATE_LARGE -> sp = Expression.plus(sp, bytesOf(slot));
      case ALLOCATE_SMALL -> sp = Expression.plus(sp, (operand + 1L) * Long.BYTES);
      case SET_FRAME_REGISTER, SET_FRAME_REGISTER_FAR -> sp = bottom;
      case SAVE, SAVE_FAR ->
          fp = operand == RBP ? Expression.load(Expression.plus(bottom, bytesOf(slot))) : fp;
      default -> {}
    }
  }

  private long belowFrameRegister(long info, long slot) {
    int register = memory.u8(info + FRAME_REGISTER_AT) & 0xf;
    long units =
        operationOf(slot) == SET_FRAME_REGISTER
            ? memory.u8(info + FRAME_REGISTER_AT) >> 4
            : memory.unsigned(slot + SLOT_SIZE, Integer.BYTES);
    long value =
        register == RBP ? fp : Expression.register(X86_64.INSTANCE.registerNumbered(register));
    return Expression.plus(value, -units * FRAME_OFFSET_UNIT);
  }

  /** One more slot counts words, and two more count bytes. */
  private long bytesOf(long slot) {
    return slotsOf(slot) == 2
        ? (long) memory.u16(slot + SLOT_SIZE) * Long.BYTES
        : memory.unsigned(slot + SLOT_SIZE, Integer.BYTES);
  }

  /** How many slots the operation in this one takes; 0 if it is not known. */
  private int slotsOf(long slot) {
    return switch (operationOf(slot)) {
      case PUSH, ALLOCATE_SMALL, SET_FRAME_REGISTER, EPILOGUE -> 1;
      case ALLOCATE_LARGE -> operandOf(slot) == 0 ? 2 : 3;
      case SAVE, SAVE_XMM -> 2;
      case SAVE_FAR, SAVE_XMM_FAR, SET_FRAME_REGISTER_FAR -> 3;
      default -> 0;
    };
  }

  private int operationOf(long slot) {
    return memory.u8(slot + 1) & 0xf;
  }

  private int operandOf(long slot) {
    return memory.u8(slot + 1) >> 4;
  }
}
