package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** Computes a caller's registers by a rule, allocating nothing. Reusable. */
public final class RuleExecutor {
  private final int wordSize;
  private final int spRegister;
  private final long calleeSaved;
  private final ExpressionMachine machine;
  private long cfa;
  private boolean hasCfa;

  /** What the last successful {@link #compute} or {@link #recover} found. */
  private long value;

  public RuleExecutor(Architecture architecture) {
    wordSize = architecture.wordSize();
    spRegister = architecture.spRegister();
    calleeSaved = architecture.calleeSaved();
    machine = new ExpressionMachine(wordSize);
  }

  /** Returns null if {@code caller} has been filled in, and otherwise why there is none. */
  public @Nullable StopReason execute(
      UnwindRule rule, Registers frame, StackSnapshot snapshot, Registers caller) {
    if (rule.returnAddress.base() == Recovery.NOTHING) {
      return StopReason.ROOT;
    }
    hasCfa = false;
    StopReason failure = compute(rule.cfa, frame, snapshot);
    if (failure != null) {
      return failure;
    }
    cfa = value;
    hasCfa = true;
    failure = recover(rule.returnAddress, frame, snapshot);
    if (failure != null) {
      return failure;
    }
    caller.copyFrom(frame, calleeSaved);
    caller.setPc(value);
    caller.setSp(cfa);
    for (UnwindRule.Restore restore : rule.restores) {
      restore(rule, restore, frame, snapshot, caller);
    }
    return caller.has(spRegister) ? null : StopReason.NO_CALLER;
  }

  private void restore(
      UnwindRule rule,
      UnwindRule.Restore restore,
      Registers frame,
      StackSnapshot snapshot,
      Registers caller) {
    int register = restore.register();
    Recovery recovery = restore.recovery();
    if (compute(recovery, frame, snapshot) != null) {
      caller.forget(register);
    } else if (!recovery.stored()) {
      caller.set(register, value);
    } else if (rule.isSignalFrame() || !wasPopped(recovery, value, frame, snapshot)) {
      if (snapshot.holds(value)) {
        caller.set(register, snapshot.word(value));
      } else {
        caller.forget(register);
      }
    }
  }

  /**
   * Whether an epilogue has already restored a register. Compilers leave the register's rule in
   * force after that, and its slot then lies below sp. In a frame that GCC has realigned, the slot
   * is relative to fp, so it can lie anywhere outside the frame once fp has been restored too.
   */
  private boolean wasPopped(Recovery recovery, long slot, Registers frame, StackSnapshot snapshot) {
    return recovery.expression() != null
        ? slot < frame.sp() || slot >= cfa
        : slot < frame.sp() && !snapshot.holds(slot);
  }

  private @Nullable StopReason recover(Recovery recovery, Registers frame, StackSnapshot snapshot) {
    StopReason failure = compute(recovery, frame, snapshot);
    if (failure != null || !recovery.stored()) {
      return failure;
    }
    if (!snapshot.holds(value)) {
      return ExpressionMachine.reasonForMissing(value, snapshot);
    }
    value = snapshot.word(value);
    return null;
  }

  /** Adds base and offset. */
  private @Nullable StopReason compute(Recovery recovery, Registers frame, StackSnapshot snapshot) {
    Expression expression = recovery.expression();
    if (expression != null) {
      if (hasCfa) {
        machine.push(cfa);
      }
      StopReason failure = machine.evaluate(expression, frame, snapshot);
      value = machine.result();
      return failure;
    }
    boolean fromCfa = recovery.base() == Recovery.CFA;
    long base = fromCfa ? cfa : frame.get(recovery.base());
    value = PointerEncoding.toWord(base + recovery.offset(), wordSize);
    return fromCfa || frame.has(recovery.base()) ? null : StopReason.NO_CALLER;
  }
}
