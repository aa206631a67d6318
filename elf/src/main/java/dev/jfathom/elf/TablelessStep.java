package dev.jfathom.elf;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** Finds the caller of code that has no unwind table. Every candidate is checked. */
final class TablelessStep {
  private final Architecture architecture;

  TablelessStep(Architecture architecture) {
    this.architecture = architecture;
  }

  @Nullable StopReason step(Cursor cursor) {
    // A leaf that has pushed nothing still holds its caller's frame pointer, which would skip it.
    boolean found = (!cursor.atReturnAddress() && asLeaf(cursor)) || byFramePointer(cursor);
    return found ? null : StopReason.NO_CALLER;
  }

  /** The return address is at sp. */
  private boolean asLeaf(Cursor cursor) {
    cursor.caller().copyFrom(cursor.frame(), architecture.calleeSaved());
    return returnsThrough(cursor.frame().sp(), cursor);
  }

  /** The caller's frame pointer is at fp, and the return address in the word above it. */
  private boolean byFramePointer(Cursor cursor) {
    StackSnapshot snapshot = cursor.snapshot();
    long fp = cursor.frame().fp();
    int wordSize = architecture.wordSize();
    if (fp % wordSize != 0 || fp < cursor.frame().sp() || !snapshot.holds(fp)) {
      return false;
    }
    cursor.caller().clear();
    cursor.caller().setFp(snapshot.word(fp));
    return returnsThrough(fp + wordSize, cursor);
  }

  private boolean returnsThrough(long slot, Cursor cursor) {
    Registers caller = cursor.caller();
    caller.setPc(cursor.snapshot().word(slot));
    caller.setSp(slot + architecture.wordSize());
    return cursor.snapshot().holds(slot) && cursor.callerIsPlausible();
  }
}
