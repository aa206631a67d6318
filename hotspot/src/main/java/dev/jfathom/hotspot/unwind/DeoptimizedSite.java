package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.NMethod;
import org.jspecify.annotations.Nullable;

/**
 * A compiled method's deoptimisation handler. A frame that is to return there is still intact, and
 * holds its original pc.
 */
record DeoptimizedSite(CodeBlob blob, NMethod nmethod, Sites sites) implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    long slot = cursor.frame().sp() + nmethod.originalPcOffset();
    if (!cursor.snapshot().holds(slot)) {
      return StopReason.COPY_EXHAUSTED;
    }
    return original(cursor.snapshot().word(slot)).step(cursor);
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    return original(snapshot.word(candidate.sp() + originalPcOffset()))
        .canBeCaller(candidate, snapshot);
  }

  int originalPcOffset() {
    return nmethod.originalPcOffset();
  }

  Site original(long pc) {
    Site site =
        blob.contains(pc) && !nmethod.isDeoptHandler(pc) && !nmethod.isInsideDeoptHandler(pc)
            ? sites.at(pc, true)
            : null;
    return site == null ? DeadEnd.NOT_A_CALLER : site;
  }
}
