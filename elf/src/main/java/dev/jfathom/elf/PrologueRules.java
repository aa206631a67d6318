package dev.jfathom.elf;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.base;
import static dev.jfathom.core.arch.Expression.load;
import static dev.jfathom.core.arch.Expression.loads;
import static dev.jfathom.core.arch.Expression.offset;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.Expression.register;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Finds a caller by tracing from a function's first instruction, on a CPU with a link register. It
 * suits a function that never returns, and does not run into the data that follows its last call.
 */
record PrologueRules(Architecture cpu, Memory code, CodeTracer tracer) {
  private static final int BUDGET = 8000;
  private static final long REACH = 1 << 20;

  /** The rule at a return address; null if no path leads to that call with lr on the stack. */
  @Nullable CallerRule atCall(long function, long returnAddress) {
    tracer.start(code, function, function, function + REACH, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.CALL && tracer.nextPc() == returnAddress) {
        long callerSp = spAtEntry();
        long pc = atEntry(cpu.linkRegister(), callerSp);
        return loads(pc) == 0
            ? null
            : new CallerRule(
                pc,
                callerSp,
                atEntry(cpu.fpRegister(), callerSp),
                atEntry(cpu.secondFpRegister(), callerSp));
      }
    }
    return null;
  }

  /** The same at any pc: by way of the next call, or in an endless loop as at the last one. */
  @Nullable CallerRule near(long function, long pc) {
    if (!goToCall(pc)) {
      long last = 0;
      tracer.start(code, function, function, pc, BUDGET);
      for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
        last = event == Event.CALL ? Math.max(last, tracer.nextPc()) : last;
      }
      return last == 0 ? null : atCall(function, last);
    }
    CallerRule later = atCall(function, tracer.nextPc());
    return later == null || !goToCall(pc)
        ? null
        : new CallerRule(now(later.pc()), now(later.sp()), now(later.fp()), now(later.secondFp()));
  }

  /** False if no path from the pc leads to a call. */
  boolean goToCall(long pc) {
    tracer.start(code, pc, pc - REACH, pc + REACH, BUDGET);
    Event event = tracer.next();
    while (event != Event.CALL && event != Event.END) {
      event = tracer.next();
    }
    return event == Event.CALL;
  }

  /** From the registers where the tracer stands to those where it started. */
  private long now(long later) {
    if (later == UNKNOWN) {
      return UNKNOWN;
    }
    long value = plus(tracer.register(base(later)), offset(later, 0));
    return loads(later) == 0 ? value : tracer.load(value);
  }

  /** By sp if that has moved by a constant, and otherwise by a frame pointer. */
  private long spAtEntry() {
    for (int anchor : new int[] {cpu.spRegister(), cpu.fpRegister(), cpu.secondFpRegister()}) {
      long value = anchor < 0 ? UNKNOWN : tracer.register(anchor);
      if (isOnStack(value)) {
        return plus(register(anchor), -offset(value, 0));
      }
    }
    return UNKNOWN;
  }

  private boolean isOnStack(long expression) {
    return base(expression) == cpu.spRegister() && loads(expression) == 0;
  }

  /** Where the value is that a register had at the entry. */
  private long atEntry(int register, long callerSp) {
    if (register < 0) {
      return UNKNOWN;
    }
    long slot = tracer.whereStored(register(register));
    if (isOnStack(slot)) {
      return load(plus(callerSp, offset(slot, 0)));
    }
    return tracer.register(register) == register(register) ? register(register) : UNKNOWN;
  }
}
