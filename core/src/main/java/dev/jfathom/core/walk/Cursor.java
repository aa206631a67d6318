package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.Registers;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The current position of a walk. Unwinders read the frame from it and report their results to it.
 */
public final class Cursor {
  private final FrameUnwinder[] unwinders;
  private final WalkedStack result;
  private final Registers landmark;
  private final long modeBits;
  private Registers frame;
  private Registers caller;
  private StackSnapshot snapshot;
  private @Nullable Positions positions;
  private long codeAddressMask;
  private boolean atReturnAddress;
  private boolean callerWasInterrupted;
  private boolean trustsSavedData;

  Cursor(Architecture architecture, FrameUnwinder[] unwinders, WalkedStack result) {
    this.unwinders = unwinders;
    this.result = result;
    modeBits = architecture.modeBits();
    landmark = new Registers(architecture);
    frame = new Registers(architecture);
    caller = new Registers(architecture);
    snapshot = new StackSnapshot(architecture);
  }

  public StackSnapshot snapshot() {
    return snapshot;
  }

  /**
   * The registers of the frame to unwind. Unwinders may fill in unknown ones, but change no others.
   */
  public Registers frame() {
    return frame;
  }

  /** Where to put the caller's registers. All are unknown when a step begins. */
  public Registers caller() {
    return caller;
  }

  /**
   * A frame further out that the runtime has recorded, such as the Java frame that called native
   * code. If the frames before it cannot be unwound, the walk goes on from there.
   */
  public Registers landmark() {
    return landmark;
  }

  /** Whether the frame's pc is a return address, as opposed to an interrupted instruction. */
  public boolean atReturnAddress() {
    return atReturnAddress;
  }

  /**
   * An address within the frame's current instruction. A return address lies just past its call.
   */
  public long instructionAddress() {
    return atReturnAddress ? (frame.pc() & ~modeBits) - 1 : frame.pc();
  }

  /**
   * Strips pointer authentication from a return address. Setting the caller's pc does so already.
   */
  public long codeAddress(long word) {
    return word & codeAddressMask;
  }

  /** Adds a frame, by its number in the frame table. Inlined frames come before their callers. */
  public void report(int frameId) {
    result.add(frameId);
    if (positions != null) {
      positions.set(result.depth() - 1, frame, atReturnAddress);
    }
  }

  /** Adds a frame that is kept outside the stack, and so has no sp. */
  public void reportOffStack(int frameId, long pc) {
    result.add(frameId);
    if (positions != null) {
      positions.setOffStack(result.depth() - 1, pc);
    }
  }

  public void report(int[] frameIds) {
    for (int frameId : frameIds) {
      report(frameId);
    }
  }

  /**
   * Whether the walk has as many frames as it may have. A step that reports frames in a loop of its
   * own must check this.
   */
  public boolean isAtDepthLimit() {
    return result.depth() >= Walker.MAX_DEPTH;
  }

  /** The value of an {@link Expression} in this frame; 0 if it needs something unknown. */
  public long evaluate(long expression) {
    int base = Expression.base(expression);
    if (!frame.has(base)) {
      return 0;
    }
    long value = frame.get(base) + Expression.offset(expression, 0);
    for (int level = 1; level <= Expression.loads(expression); level++) {
      if (!snapshot.holds(value)) {
        return 0;
      }
      value = snapshot.word(value) + Expression.offset(expression, level);
    }
    return value;
  }

  /** Fills in the caller by a trusted rule. Returns null unless the stack copy is too short. */
  public @Nullable StopReason follow(CallerRule rule) {
    caller.clear();
    caller.setPc(evaluate(rule.pc()));
    caller.setSp(evaluate(rule.sp()));
    caller.setFp(evaluate(rule.fp()));
    if (rule.secondFp() != Expression.UNKNOWN) {
      caller.set(frame.architecture().secondFpRegister(), evaluate(rule.secondFp()));
    }
    return snapshot.endsBefore(caller.sp()) ? StopReason.COPY_EXHAUSTED : null;
  }

  /** Fills in the caller by the first rule that gives a plausible one. Returns null on success. */
  public @Nullable StopReason followFirstPlausible(CallerRule[] rules) {
    return followFirstPlausible(rules, pc -> true);
  }

  /**
   * Fills in the caller by the first rule that gives a plausible one whose return address also
   * passes a test. Returns null on success.
   */
  public @Nullable StopReason followFirstPlausible(CallerRule[] rules, LongPredicate mayCall) {
    StopReason failure = StopReason.NO_CALLER;
    for (CallerRule rule : rules) {
      StopReason reason = follow(rule);
      if (reason != null) {
        failure = reason;
      } else if (mayCall.test(caller.pc()) && callerIsPlausible()) {
        return null;
      }
    }
    return failure;
  }

  /** Checks {@link #caller()} with the unwinder that knows its code. */
  public boolean callerIsPlausible() {
    if (caller.sp() < frame.sp()) {
      return false;
    }
    FrameUnwinder unwinder = unwinderFor(caller.pc() - 1);
    return unwinder != null && unwinder.canBeCaller(caller, snapshot);
  }

  /** Says that the caller made no call but was stopped by a signal, at any instruction. */
  public void markCallerInterrupted() {
    callerWasInterrupted = true;
  }

  /** Says that this frame or its caller may be the wrong one. */
  public void markGuessed() {
    result.markGuessed();
  }

  /** Says that the frames so far are those of a virtual thread. */
  public void markOnVirtualThread() {
    result.markOnVirtualThread();
  }

  /**
   * Marks {@link StackSnapshot#saved()} as unreliable, because the thread was changing that data.
   */
  public void distrustSavedData() {
    trustsSavedData = false;
  }

  public boolean trustsSavedData() {
    return trustsSavedData;
  }

  /**
   * Marks the last reported frame as the thread's first managed frame. Only its launcher follows.
   */
  public void markRuntimeRoot() {
    result.markRuntimeRoot();
  }

  void start(StackSnapshot snapshot, @Nullable Positions positions) {
    this.snapshot = snapshot;
    this.positions = positions;
    frame.copyFrom(snapshot.registers());
    landmark.reset(frame.architecture());
    if (snapshot.landmark().architecture().equals(frame.architecture())) {
      landmark.copyFrom(snapshot.landmark());
    }
    codeAddressMask = frame.architecture().codeAddressMask(frame.sp());
    frame.stripSignatures(codeAddressMask);
    caller.stripSignatures(codeAddressMask);
    caller.clear();
    trustsSavedData = true;
    atReturnAddress = false;
    callerWasInterrupted = false;
  }

  /** Returns to an earlier frame, and discards the state that later steps have set. */
  void backTo(Registers earlier, boolean trustedSavedData) {
    frame.copyFrom(earlier);
    caller.clear();
    callerWasInterrupted = false;
    trustsSavedData = trustedSavedData;
  }

  boolean callerWasInterrupted() {
    return callerWasInterrupted;
  }

  void moveToCaller() {
    Registers left = frame;
    frame = caller;
    caller = left;
    caller.clear();
    atReturnAddress = !callerWasInterrupted;
    callerWasInterrupted = false;
  }

  @Nullable FrameUnwinder unwinderFor(long address) {
    for (FrameUnwinder unwinder : unwinders) {
      if (unwinder.claims(address)) {
        return unwinder;
      }
    }
    return null;
  }
}
