package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import org.jspecify.annotations.Nullable;

/** Computes a caller's registers by a rule, allocating nothing. Reusable. */
public final class RuleExecutor {
  private final Architecture architecture;
  private final ExpressionMachine machine;
  private long cfa;
  private boolean hasCfa;

  /** What the last successful {@link #compute} or {@link #recover} found. */
  private long value;

  public RuleExecutor(Architecture architecture) {
    this.architecture = architecture;
    machine = new ExpressionMachine(architecture.wordSize());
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
    caller.copyFrom(frame, architecture.calleeSaved());
    caller.setPc(value);
    caller.setSp(cfa);
    for (int i = 0; i < rule.restores.size(); i++) {
      restore(rule.restores.get(i), frame, snapshot, caller);
    }
    return caller.has(architecture.spRegister()) ? null : StopReason.NO_CALLER;
  }

  private void restore(
      UnwindRule.Restore restore, Registers frame, StackSnapshot snapshot, Registers caller) {
    int register = restore.register();
    if (compute(restore.recovery(), frame, snapshot) != null) {
      caller.forget(register);
    } else if (!restore.recovery().stored()) {
      caller.set(register, value);
    } else if (snapshot.holds(value)) {
      caller.set(register, snapshot.word(value));
    } else if (value >= frame.sp()) {
      caller.forget(register);
    }
    // Otherwise the slot is below sp: compilers leave its rule in force after an epilogue has
    // popped it, so the register already has the caller's value.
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
    value = PointerEncoding.toWord(base + recovery.offset(), architecture.wordSize());
    return fromCfa || frame.has(recovery.base()) ? null : StopReason.NO_CALLER;
  }
}
