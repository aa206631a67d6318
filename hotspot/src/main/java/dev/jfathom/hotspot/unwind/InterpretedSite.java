package dev.jfathom.hotspot.unwind;

import static dev.jfathom.hotspot.meta.JavaMethod.NO_BYTECODE;
import static dev.jfathom.hotspot.unwind.FrameConventions.METHOD_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.RETURN_ADDRESS_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.SENDER_SP_SLOT;

import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Every pc in the interpreter at which fp points to the running method's frame.
 *
 * @param senderSpGoesTo where the code is about to store the register of the sender's sp, if known.
 *     A frame that is made in one piece has its slots before they are filled.
 */
record InterpretedSite(
    FrameConventions conventions,
    int wordSize,
    Methods methods,
    FrameTable frames,
    LongPredicate isGenerated,
    long senderSpGoesTo)
    implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    Registers frame = cursor.frame();
    StackSnapshot snapshot = cursor.snapshot();
    if (!hasFramePointer(frame, snapshot)) {
      return isBeyondCopy(frame, snapshot) ? StopReason.COPY_EXHAUSTED : StopReason.NO_CALLER;
    }
    JavaMethod method =
        methods.at(slotOrRegister(frame, snapshot, METHOD_SLOT, conventions.methodRegister()));
    if (method == null || !bytecodeFits(method, frame, snapshot)) {
      return StopReason.STALE_CODE;
    }
    cursor.report(method.frameId(frames, FrameKind.INTERPRETED, bytecodeIndex(method, cursor)));
    Registers caller = cursor.caller();
    caller.setPc(snapshot.word(slot(frame, RETURN_ADDRESS_SLOT)));
    caller.setSp(senderSp(cursor));
    caller.setFp(snapshot.word(frame.fp()));
    return null;
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    if (!hasFramePointer(candidate, snapshot)) {
      return isBeyondCopy(candidate, snapshot);
    }
    if (!isPushed(candidate, METHOD_SLOT)) {
      return false;
    }
    JavaMethod method = methods.at(snapshot.word(slot(candidate, METHOD_SLOT)));
    return method != null && bytecodeFits(method, candidate, snapshot);
  }

  InterpretedSite storingSenderSpAt(long address) {
    return address == Expression.UNKNOWN
        ? this
        : new InterpretedSite(conventions, wordSize, methods, frames, isGenerated, address);
  }

  private long senderSp(Cursor cursor) {
    Registers frame = cursor.frame();
    boolean isUnfilled =
        senderSpGoesTo != Expression.UNKNOWN
            && cursor.evaluate(senderSpGoesTo) == slot(frame, SENDER_SP_SLOT);
    int register = conventions.senderSpRegister();
    long sp =
        isUnfilled
            ? frame.get(register)
            : slotOrRegister(frame, cursor.snapshot(), SENDER_SP_SLOT, register);
    return conventions.overlapsCaller() ? Math.max(sp, slot(frame, RETURN_ADDRESS_SLOT + 1)) : sp;
  }

  private boolean hasFramePointer(Registers frame, StackSnapshot snapshot) {
    return isAligned(frame.fp())
        && frame.fp() >= frame.sp()
        && snapshot.holds(slot(frame, RETURN_ADDRESS_SLOT));
  }

  private boolean isBeyondCopy(Registers frame, StackSnapshot snapshot) {
    return isAligned(frame.fp()) && snapshot.endsBefore(slot(frame, RETURN_ADDRESS_SLOT + 1));
  }

  private boolean bytecodeFits(JavaMethod method, Registers frame, StackSnapshot snapshot) {
    return method.isNative()
        || !isPushed(frame, conventions.bytecodeSlot())
        || savedBytecodeIndex(method, frame, snapshot) != NO_BYTECODE
        // Java 8 keeps the compiled method there while it moves a frame for on-stack replacement.
        || isGenerated.test(snapshot.word(slot(frame, conventions.bytecodeSlot())));
  }

  /**
   * The frame's bytecode index. The register is more recent than the slot, but holds other values
   * around calls and returns.
   */
  private int bytecodeIndex(JavaMethod method, Cursor cursor) {
    Registers frame = cursor.frame();
    if (!isPushed(frame, conventions.bytecodeSlot())) {
      return 0;
    }
    int live = method.bytecodeIndexAt(frame.get(conventions.bytecodeRegister()));
    return live != NO_BYTECODE ? live : savedBytecodeIndex(method, frame, cursor.snapshot());
  }

  private int savedBytecodeIndex(JavaMethod method, Registers frame, StackSnapshot snapshot) {
    return method.bytecodeIndexAt(snapshot.word(slot(frame, conventions.bytecodeSlot())));
  }

  /** While a frame is being built, what is not yet pushed is still in its register. */
  private long slotOrRegister(Registers frame, StackSnapshot snapshot, int slot, int register) {
    return isPushed(frame, slot) ? snapshot.word(slot(frame, slot)) : frame.get(register);
  }

  private boolean isAligned(long address) {
    return (address & (wordSize - 1)) == 0;
  }

  private boolean isPushed(Registers frame, int slot) {
    return slot(frame, slot) >= frame.sp();
  }

  private long slot(Registers frame, int slot) {
    return frame.fp() + (long) slot * wordSize;
  }
}
