package dev.jfathom.elf;

import static dev.jfathom.core.arch.Expression.load;
import static dev.jfathom.core.arch.Expression.plus;
import static dev.jfathom.core.arch.Expression.register;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.MemoryReader;
import java.util.ArrayList;
import java.util.List;

/** Proposes callers for code that has no unwind table, best first. Each must be checked. */
final class TablelessRules {
  private static final int BUDGET = 2000;

  /** Jumps are followed this far, into other functions too: their return is this one's. */
  private static final long REACH = 1L << 31;

  private final Architecture architecture;
  private final MemoryReader code;
  private final CodeTracer tracer;

  TablelessRules(Architecture architecture, Memory memory) {
    this.architecture = architecture;
    code = new MemoryReader(memory, architecture.wordSize());
    tracer = architecture.newTracer();
  }

  CallerRule[] at(long pc, boolean isReturnAddress) {
    List<CallerRule> rules = new ArrayList<>();
    code.forget();
    tracer.start(code, pc, pc - REACH, pc + REACH, BUDGET);
    CallerRule asLeaf = tracer.returnRule();
    int spRegister = architecture.spRegister();
    long spAtCall = isReturnAddress ? register(spRegister) : Expression.UNKNOWN;
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.CALL && spAtCall == Expression.UNKNOWN) {
        spAtCall = tracer.register(spRegister);
      }
      // What follows a call that never returns is another function, and that one returns with the
      // sp of the call. This function would first undo its alignment of the stack, at the least.
      if (event == Event.RETURN && tracer.register(spRegister) != spAtCall) {
        rules.add(tracer.returnRule());
        break;
      }
    }
    // A leaf that has pushed nothing still holds its caller's frame pointer, which would skip it.
    if (rules.isEmpty() && !isReturnAddress) {
      rules.add(asLeaf);
    }
    long fp = register(architecture.fpRegister());
    long word = architecture.wordSize();
    rules.add(new CallerRule(load(plus(fp, word)), plus(fp, 2 * word), load(fp)));
    return rules.toArray(CallerRule[]::new);
  }
}
