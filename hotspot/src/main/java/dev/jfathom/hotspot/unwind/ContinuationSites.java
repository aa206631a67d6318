package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.meta.JavaMethod;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a virtual thread's frames meet its carrier's (continuationFreezeThaw.cpp, 21 to 27).
 *
 * <pre>
 * thawed frames                  the outermost returns to enterSpecial if it is the thread's first,
 * their arguments on the stack   and otherwise to the return barrier, which thaws more
 * ContinuationEntry              these three are enterSpecial's frame
 * saved fp
 * return address into Continuation.run
 * </pre>
 */
final class ContinuationSites {
  private static final String CONTINUATION = "jdk/internal/vm/Continuation";
  private static final Routine ENTER =
      new Routine(CONTINUATION, "enterSpecial", "(L" + CONTINUATION + ";ZZ)V", "Continuation.java");

  /** A method has at most 255 words of arguments, and they are padded to an even number. */
  private static final int MAX_ARGUMENT_WORDS = 256;

  private final Tracing tracing;
  private final FrameTable frames;
  private final FrozenFrames frozen;
  private final LongPredicate isGenerated;
  private final int entrySize;
  private final boolean endAtJavaRoot;

  ContinuationSites(
      Tracing tracing,
      FrameTable frames,
      Sites sites,
      LongPredicate isGenerated,
      int entrySize,
      boolean endAtJavaRoot) {
    this.entrySize = entrySize;
    this.isGenerated = isGenerated;
    this.tracing = tracing;
    this.frames = frames;
    this.frozen = new FrozenFrames(sites, frames, tracing.architecture().wordSize());
    this.endAtJavaRoot = endAtJavaRoot;
  }

  /** Null if the pc has nothing to do with continuations. */
  @Nullable Site at(CodeBlob blob, long pc, boolean isReturnAddress) {
    NMethod nmethod = blob.nmethod();
    if (nmethod == null) {
      return blob.name().contains("continuation") ? inStub(pc, isReturnAddress) : null;
    }
    if (!nmethod.isNativeWrapper() || !nmethod.routine().owner().equals(CONTINUATION)) {
      return null;
    }
    if (isReturnAddress && !tracing.followsCall(pc)) {
      return DeadEnd.NOT_A_CALLER;
    }
    int[] ids = nmethod.frameAt(frames, JavaMethod.NO_BYTECODE);
    Site inFrame = new RuleSite(ids, List.of(tracing.wholeFrameRule(blob)));
    return switch (nmethod.routine().name()) {
      case "enterSpecial" -> isReturnAddress ? cursor -> atFirstFrame(cursor, inFrame) : null;
      case "doYield" -> isReturnAddress ? cursor -> freezing(cursor, inFrame) : switching(ids);
      default -> null;
    };
  }

  private Site inStub(long pc, boolean isReturnAddress) {
    if (isReturnAddress && !tracing.followsCall(pc)) {
      int enterFrame = frames.intern(Frame.of(FrameRuntime.JAVA, FrameKind.COMPILED, ENTER));
      return cursor -> atBarrier(cursor, enterFrame);
    }
    return switching(
        new int[] {
          frames.intern(Frame.of(FrameRuntime.JAVA, FrameKind.STUB, Routine.named("thaw")))
        });
  }

  /**
   * Frames are being moved between the heap and the stack, so sp is unreliable and the walk ends.
   */
  private static Site switching(int[] ids) {
    return cursor -> {
      cursor.markOnVirtualThread();
      cursor.report(ids);
      return StopReason.FRAMES_IN_HEAP;
    };
  }

  /**
   * The frames on the stack are complete, but some may already have been copied to the heap too.
   */
  private static @Nullable StopReason freezing(Cursor cursor, Site inFrame) {
    cursor.distrustSavedData();
    return inFrame.step(cursor);
  }

  private @Nullable StopReason atFirstFrame(Cursor cursor, Site inFrame) {
    cursor.markOnVirtualThread();
    return endAtJavaRoot ? StopReason.ROOT : inFrame.step(cursor);
  }

  private @Nullable StopReason atBarrier(Cursor cursor, int enterFrame) {
    cursor.markOnVirtualThread();
    if (!cursor.trustsSavedData() || !frozen.report(cursor)) {
      return cursor.isAtDepthLimit() ? StopReason.DEPTH_LIMIT : StopReason.FRAMES_IN_HEAP;
    }
    if (endAtJavaRoot) {
      return StopReason.ROOT;
    }
    cursor.report(enterFrame);
    return findCarrier(cursor) ? null : StopReason.NO_CALLER;
  }

  /**
   * Scans for the carrier's return address. Arguments and the entry's fields never point to code,
   * so it is the first word that does.
   */
  private boolean findCarrier(Cursor cursor) {
    long word = tracing.architecture().wordSize();
    StackSnapshot snapshot = cursor.snapshot();
    Registers caller = cursor.caller();
    for (int arguments = 0; arguments <= MAX_ARGUMENT_WORDS; arguments++) {
      // The saved fp lies between the entry and the return address.
      long slot = cursor.frame().sp() + arguments * word + entrySize + word;
      caller.setPc(snapshot.word(slot));
      caller.setSp(slot + word);
      caller.setFp(snapshot.word(slot - word));
      if (isGenerated.test(caller.pc())) {
        return cursor.callerIsPlausible();
      }
    }
    return false;
  }
}
