package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks a snapshot from its innermost frame to its root, asking each frame's unwinder for the
 * caller. Every walk ends, with a reason. Not thread-safe.
 */
public final class Walker {
  public static final int MAX_DEPTH = 131_072;

  /** The marker that replaces the frames that were skipped on the way to a landmark. */
  public static final Frame GAP = Frame.marker("[gap]");

  /** How far above a frame with no known caller a return address is looked for. */
  private static final int SCAN_WORDS = 512;

  /**
   * The most times that a walk is repeated. That happens only after stale code was found, which is
   * rare, so a few suffice.
   */
  private static final int MAX_REPEATS = 3;

  /** Limits consecutive frames that use no stack because their return address is in a register. */
  private static final int MAX_EMPTY_FRAMES = 2;

  private final Architecture architecture;
  private final FrameUnwinder[] unwinders;
  private final WalkedStack result = new WalkedStack();
  private final WalkReuse reuse = new WalkReuse();
  private final Cursor cursor;
  private final Registers deadEnd;
  private final FrameTable frames;
  private final int unknownCode;

  /** An address is handled by the first of the unwinders that claims it. */
  public Walker(Architecture architecture, FrameTable frames, List<FrameUnwinder> unwinders) {
    this.architecture = architecture;
    this.frames = frames;
    this.unwinders = unwinders.toArray(FrameUnwinder[]::new);
    cursor = new Cursor(architecture, this.unwinders, result);
    deadEnd = new Registers(architecture);
    unknownCode = frames.intern(Frame.of(FrameKind.NATIVE, Routine.named("[unknown]")));
  }

  /** Call this before walking snapshots that were taken after the last call. */
  public void targetAdvanced() {
    reuse.forget();
    for (FrameUnwinder unwinder : unwinders) {
      unwinder.targetAdvanced();
    }
  }

  /** Call this when code was mapped or unmapped, which can change the result of a walk. */
  public void codeChanged() {
    reuse.forget();
  }

  /** A snapshot with no pc is walked from its landmark. The result is valid until the next walk. */
  public WalkedStack walk(StackSnapshot snapshot) {
    return walk(snapshot, null);
  }

  /** Also records each frame's registers in {@code positions}, unless that is null. */
  public WalkedStack walk(StackSnapshot snapshot, @Nullable Positions positions) {
    for (int repeat = 0; repeat <= MAX_REPEATS; repeat++) {
      result.clear();
      reuse.begin(snapshot, positions == null);
      result.end(walkOnce(snapshot, positions));
      if (cachesAreValid()) {
        reuse.end(snapshot, result);
        return result;
      }
      reuse.forget();
    }
    result.clear();
    result.end(StopReason.STALE_CODE);
    return result;
  }

  private boolean cachesAreValid() {
    boolean valid = true;
    for (FrameUnwinder unwinder : unwinders) {
      valid &= unwinder.confirmCaches();
    }
    return valid;
  }

  private StopReason walkOnce(StackSnapshot snapshot, @Nullable Positions positions) {
    Architecture sampled = snapshot.registers().architecture();
    boolean hasPc = snapshot.registers().has(sampled.pcRegister());
    if (!hasPc && snapshot.landmark().sp() == 0) {
      return StopReason.NO_USER_STACK;
    }
    if (!sampled.equals(architecture)) {
      // The process has since exited, or has executed a program for another CPU.
      return StopReason.UNKNOWN_CODE;
    }
    cursor.start(snapshot, positions);
    if (!hasPc) {
      if (!landmarkIsCaller()) {
        return StopReason.NO_CALLER;
      }
      cursor.moveToCaller();
    }
    StopReason reason = followCallers();
    if (reuse.hasMatched()) {
      return reason;
    }
    if (reason != StopReason.ROOT) {
      reuse.giveUp();
      if (reason != StopReason.FRAMES_IN_HEAP && snapshot.isUnreadableAbove(cursor.frame().sp())) {
        return StopReason.COPY_EXHAUSTED;
      }
    }
    boolean hasGap = false;
    // TARGET_EXITED means unreadable code, which also occurs where a core file lacks a library.
    while ((isDeadEnd(reason) || reason == StopReason.TARGET_EXITED) && skipToLandmark()) {
      hasGap = true;
      reason = followCallers();
    }
    if (isDeadEnd(reason) && scanReachesRoot(snapshot)) {
      reason = StopReason.ROOT;
    }
    if (reason == StopReason.ROOT && result.depth() == 0) {
      // The thread's first method has left one frame and not yet built the next, as during OSR.
      return StopReason.NO_CALLER;
    }
    return hasGap && reason == StopReason.ROOT ? StopReason.GAP : reason;
  }

  private static boolean isDeadEnd(StopReason reason) {
    return reason == StopReason.NO_CALLER || reason == StopReason.UNKNOWN_CODE;
  }

  /**
   * Continues the walk at the landmark, if it can. A landmark lies above the dead end, so the walk
   * cannot come to the same one twice.
   */
  private boolean skipToLandmark() {
    if (!landmarkIsCaller()) {
      return false;
    }
    cursor.reportOffStack(frames.intern(GAP), 0);
    cursor.moveToCaller();
    return true;
  }

  private boolean landmarkIsCaller() {
    Registers landmark = cursor.landmark();
    cursor.caller().copyFrom(landmark);
    return landmark.sp() > cursor.frame().sp() && cursor.callerIsPlausible();
  }

  private StopReason followCallers() {
    int emptyFrames = 0;
    while (true) {
      FrameUnwinder unwinder = cursor.unwinderFor(cursor.instructionAddress());
      if (unwinder == null) {
        // A return address that no unwinder claims is probably invalid, so it gets no frame.
        if (!cursor.atReturnAddress()) {
          cursor.report(unknownCode);
        }
        return StopReason.UNKNOWN_CODE;
      }
      StopReason reason = unwinder.step(cursor);
      if (reason != null) {
        return reason;
      }
      if (cursor.isAtDepthLimit()) {
        return StopReason.DEPTH_LIMIT;
      }
      long growth = cursor.caller().sp() - cursor.frame().sp();
      emptyFrames = growth == 0 ? emptyFrames + 1 : 0;
      if (growth < 0 || emptyFrames > MAX_EMPTY_FRAMES) {
        return cursor.callerWasInterrupted() ? StopReason.SIGNAL_STACK : StopReason.NO_PROGRESS;
      }
      if (cursor.caller().sp() > cursor.snapshot().stackEnd()) {
        return StopReason.COPY_EXHAUSTED;
      }
      cursor.moveToCaller();
      if (cursor.atReturnAddress() && reuse.knowsRest(cursor.frame(), result, cursor.snapshot())) {
        return StopReason.ROOT;
      }
    }
  }

  /**
   * Scans the stack above the last unwound frame for a return address from which the root can be
   * reached. Stacks are full of stale return addresses, so the result is a guess. A failed attempt
   * adds no frames.
   */
  private boolean scanReachesRoot(StackSnapshot snapshot) {
    deadEnd.copyFrom(cursor.frame());
    int soundDepth = result.depth();
    boolean onVirtualThread = result.onVirtualThread();
    boolean trustsSavedData = cursor.trustsSavedData();
    int wordSize = architecture.wordSize();
    // Each slot is tried with the frame pointer as it is, and then with the one saved below it.
    for (int attempt = 0; attempt < 2 * SCAN_WORDS; attempt++) {
      long slot = deadEnd.sp() + (long) (attempt / 2) * wordSize;
      cursor.backTo(deadEnd, trustsSavedData);
      if (reachesRootFrom(slot, attempt % 2 == 0 ? deadEnd.fp() : snapshot.word(slot - wordSize))) {
        result.markGuessed();
        return true;
      }
      result.cut(soundDepth, onVirtualThread);
    }
    return false;
  }

  private boolean reachesRootFrom(long returnSlot, long fp) {
    Registers caller = cursor.caller();
    caller.setPc(cursor.snapshot().word(returnSlot));
    caller.setSp(returnSlot + architecture.wordSize());
    caller.setFp(fp);
    if (!cursor.callerIsPlausible()) {
      return false;
    }
    cursor.moveToCaller();
    return followCallers() == StopReason.ROOT;
  }
}
