package dev.jfathom.hotspot.unwind;

import static dev.jfathom.hotspot.unwind.FrameConventions.LAST_SP_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.RETURN_ADDRESS_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.SENDER_SP_SLOT;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Where the VM fills in the interpreted frames that replace a deoptimised one. They are already
 * linked. The VM fills them from the outermost inwards, and sets a frame's last sp after its
 * method; so one whose last sp is 0 has no valid Method yet, and gets a placeholder name.
 *
 * @param blob unwinds the deoptimisation blob's own frame
 */
record RebuildingSite(Site blob, LongPredicate isInterpreter, int wordSize, int placeholderFrame)
    implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    StopReason reason = blob.step(cursor);
    Registers caller = cursor.caller();
    StackSnapshot snapshot = cursor.snapshot();
    while (reason == null
        && isInterpreter.test(caller.pc())
        && slot(snapshot, caller.fp(), LAST_SP_SLOT) == 0) {
      long fp = caller.fp();
      if (!snapshot.holds(fp + wordSize) || fp < caller.sp()) {
        return StopReason.FRAMES_REBUILT;
      }
      cursor.report(placeholderFrame);
      caller.setPc(slot(snapshot, fp, RETURN_ADDRESS_SLOT));
      caller.setSp(Math.max(fp + wordSize, slot(snapshot, fp, SENDER_SP_SLOT)));
      caller.setFp(slot(snapshot, fp, 0));
    }
    return reason == null && !cursor.callerIsPlausible() ? StopReason.FRAMES_REBUILT : reason;
  }

  private long slot(StackSnapshot snapshot, long fp, int slot) {
    return snapshot.word(fp + (long) slot * wordSize);
  }
}
