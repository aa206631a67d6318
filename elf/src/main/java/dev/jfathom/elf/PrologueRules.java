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

  /**
   * The rule at the call or indirect jump that ends at an address; null if no path leads there, or
   * the return address is lost on the way.
   */
  @Nullable CallerRule before(long function, long address) {
    tracer.start(code, function, function, function + REACH, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (tracer.nextPc() == address) {
        long callerSp = spAtEntry();
        long pc = atEntry(cpu.linkRegister(), callerSp);
        return pc == UNKNOWN || (event == Event.CALL && loads(pc) == 0)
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

  /**
   * The rule at any pc. It traces forwards to the next call or jump and uses the rule there. In an
   * endless loop it uses the rule at the last call before the pc.
   */
  @Nullable CallerRule near(long function, long pc) {
    if (firstEvent(pc) == Event.END) {
      long last = 0;
      tracer.start(code, function, function, pc, BUDGET);
      for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
        last = event == Event.CALL ? Math.max(last, tracer.nextPc()) : last;
      }
      return last == 0 ? null : before(function, last);
    }
    CallerRule later = before(function, tracer.nextPc());
    firstEvent(pc);
    return later == null
        ? null
        : new CallerRule(now(later.pc()), now(later.sp()), now(later.fp()), now(later.secondFp()));
  }

  Event firstEvent(long pc) {
    tracer.start(code, pc, pc - REACH, pc + REACH, BUDGET);
    return tracer.next();
  }

  /** Rewrites an expression of the tracer's current registers in terms of those at its start. */
  private long now(long later) {
    if (later == UNKNOWN) {
      return UNKNOWN;
    }
    long value = plus(tracer.register(base(later)), offset(later, 0));
    return loads(later) == 0 ? value : tracer.load(value);
  }

  /**
   * The sp at the function's entry: from sp if that has moved by a constant, else from a frame
   * pointer.
   */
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

  /** Where to find the value that a register had at the function's entry. */
  private long atEntry(int register, long callerSp) {
    if (register < 0) {
      return UNKNOWN;
    }
    long slot = tracer.whereStored(register(register));
    long sp = tracer.register(cpu.spRegister());
    boolean isPopped = isOnStack(sp) && offset(slot, 0) < offset(sp, 0);
    if (isOnStack(slot) && !isPopped) {
      return load(plus(callerSp, offset(slot, 0)));
    }
    return tracer.register(register) == register(register) ? register(register) : UNKNOWN;
  }
}
