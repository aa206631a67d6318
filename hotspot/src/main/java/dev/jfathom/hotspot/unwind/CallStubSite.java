package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.layout.ThreadLayout;
import org.jspecify.annotations.Nullable;

/**
 * Where the VM called into Java. The VM's JavaCallWrapper is further up the same stack, and says
 * whether there are more Java frames beyond.
 *
 * @param stub unwinds the stub's own frame, to the VM's C++ code
 * @param wrapperSlot in bytes from fp
 * @param endAtJavaRoot whether a thread's first Java frame counts as its root
 */
record CallStubSite(
    Site stub,
    int wrapperSlot,
    ThreadLayout layout,
    FrameConventions conventions,
    boolean endAtJavaRoot)
    implements Site {
  @Override
  public @Nullable StopReason step(Cursor cursor) {
    StackSnapshot snapshot = cursor.snapshot();
    if (!canBeCaller(cursor.frame(), snapshot)) {
      return StopReason.NO_CALLER;
    }
    long anchor = snapshot.word(cursor.frame().fp() + wrapperSlot) + layout.wrapperAnchor;
    long lastJavaSp = snapshot.word(anchor + layout.anchorSp);
    if (lastJavaSp == 0 && snapshot.holds(anchor + layout.anchorSp)) {
      if (endAtJavaRoot) {
        return StopReason.ROOT;
      }
      cursor.markRuntimeRoot();
    }
    conventions.anchoredFrame(
        snapshot,
        lastJavaSp,
        snapshot.word(anchor + layout.anchorFp),
        snapshot.word(anchor + layout.anchorPc),
        cursor.landmark());
    return stub.step(cursor);
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    long fp = candidate.fp();
    if (fp + wrapperSlot < candidate.sp()) {
      return false;
    }
    long wrapper = snapshot.word(fp + wrapperSlot);
    return snapshot.endsBefore(Math.max(fp, fp + wrapperSlot + candidate.wordSize()))
        || (wrapper > fp && (wrapper <= snapshot.stackEnd() || snapshot.endsBefore(wrapper)));
  }
}
