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
import dev.jfathom.elf.symbols.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives caller rules from native code that has no unwind table. Each caller must be checked. */
final class TablelessRules {
  private static final int BUDGET = 2000;
  private static final int LEAF_BUDGET = 200;

  /**
   * Jumps are followed this far, even into other functions, since a tail call returns to our
   * caller.
   */
  private static final long REACH = 1L << 31;

  private final Architecture architecture;
  private final MemoryReader code;
  private final CodeTracer tracer;
  private final CodeTracer calleeTracer;
  private final PrologueRules prologues;

  TablelessRules(Architecture architecture, Memory memory) {
    this.architecture = architecture;
    code = new MemoryReader(memory, architecture.wordSize());
    tracer = architecture.newTracer();
    calleeTracer = architecture.newTracer();
    prologues = new PrologueRules(architecture, code, tracer);
  }

  /**
   * The possible callers, best first.
   *
   * @param function the one that holds the pc, if it is known
   * @param mayGuess whether to add rules for conventional frame layouts that the code does not
   *     prove
   */
  CallerRule[] at(long pc, boolean isReturnAddress, @Nullable Symbol function, boolean mayGuess) {
    code.forget();
    long start = isReturnAddress ? pc : withMode(pc, function);
    boolean hasLink = architecture.linkRegister() >= 0;
    long entry = hasLink && function != null ? function.address() : 0;
    CallerRule traced = isReturnAddress ? atCall(start, entry) : atAnyPc(start, entry);
    List<CallerRule> rules = new ArrayList<>();
    if (traced != null) {
      rules.add(traced);
    } else if (mayGuess
        && !isReturnAddress
        && !(hasLink && prologues.firstEvent(start) != Event.END)) {
      // In a leaf that has pushed nothing, fp is still the caller's, so unwinding by fp would skip
      // the caller.
      rules.add(begin(start).returnRule());
    }
    // A CPU with two frame pointers has no standard frame layout. With a link register, the saved
    // fp and return address are usually at the bottom of the frame, so this rule's sp would be
    // wrong.
    if (mayGuess && architecture.secondFpRegister() < 0 && !(hasLink && traced != null)) {
      long fp = register(architecture.fpRegister());
      long word = architecture.wordSize();
      rules.add(new CallerRule(load(plus(fp, word)), plus(fp, 2 * word), load(fp)));
    }
    return rules.toArray(CallerRule[]::new);
  }

  /** {@code entry} is the start of the function, or 0 if it is unknown. */
  private @Nullable CallerRule atCall(long returnAddress, long entry) {
    CallerRule rule = entry == 0 ? null : prologues.before(entry, returnAddress);
    rule = rule != null ? rule : toReturn(returnAddress, true, true);
    long seeming =
        rule == null && entry == 0 ? architecture.prologueBefore(code, returnAddress) : 0;
    return seeming == 0 ? rule : prologues.before(seeming, returnAddress);
  }

  private @Nullable CallerRule atAnyPc(long pc, long entry) {
    // If the entry is known, tracing from it can tell a jump within the function from a tail call.
    CallerRule rule = toReturn(pc, false, entry == 0);
    if (rule != null || entry == 0) {
      return rule;
    }
    rule = prologues.near(entry, pc);
    return rule != null ? rule : toReturn(pc, false, true);
  }

  private long withMode(long pc, @Nullable Symbol function) {
    return function == null
        ? architecture.withMode(code, pc)
        : pc | (function.address() & architecture.modeBits());
  }

  private @Nullable CallerRule toReturn(long pc, boolean isReturnAddress, boolean orTailCall) {
    boolean hasLink = architecture.linkRegister() >= 0;
    int spRegister = architecture.spRegister();
    long spAtCall = isReturnAddress && !callsLeaf(pc) ? register(spRegister) : Expression.UNKNOWN;
    CallerRule tailCall = null;
    begin(pc);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.CALL && spAtCall == Expression.UNKNOWN && !callsLeaf(tracer.nextPc())) {
        spAtCall = tracer.register(spRegister);
      }
      CallerRule rule = tracer.returnRule();
      // After a call that never returns, the trace runs into the next function, which returns with
      // the same sp as at the call. A real return from this function would at least undo its stack
      // alignment first. A link register gives a second check: the call clobbered it, so a real
      // exit must have reloaded it.
      boolean leaves =
          tracer.register(spRegister) != spAtCall && !(hasLink && rule.pc() == Expression.UNKNOWN);
      if (event == Event.RETURN && leaves) {
        return rule;
      }
      // A jump to a computed address is more likely a switch than a tail call.
      boolean isTailCall =
          event == Event.JUMP_BY_POINTER
              || (event == Event.JUMP_BY_REGISTER
                  && (tracer.jumpTarget() != Expression.UNKNOWN
                      || Expression.loads(rule.pc()) > 0));
      if (isTailCall && leaves && hasLink && orTailCall) {
        tailCall = rule;
      }
    }
    return tailCall;
  }

  /**
   * Whether the call goes to a leaf. Such a call does return, and compilers do not align the stack
   * for it. Position-independent i386 code begins with one, to learn its own address.
   */
  private boolean callsLeaf(long returnAddress) {
    long callee = architecture.calledFunction(code, returnAddress);
    calleeTracer.start(code, callee, callee - REACH, callee + REACH, LEAF_BUDGET);
    return callee != 0 && calleeTracer.next() == Event.RETURN;
  }

  private CodeTracer begin(long pc) {
    tracer.start(code, pc, pc - REACH, pc + REACH, BUDGET);
    return tracer;
  }

  /**
   * The frame pointer in terms of sp, at a pc after a function's prologue. It is taken at the call
   * that returns to the pc, or else at the first call. Unknown if the function moves sp by a
   * variable amount.
   */
  long framePointerOf(Site site, long pc) {
    if (site.framePointer == null) {
      long start = site.functionStart();
      site.framePointer = start == 0 ? Expression.UNKNOWN : framePointerAt(start, pc);
    }
    return site.framePointer;
  }

  /** The return address of the first direct call from one function to another; 0 if none. */
  long firstCall(long caller, long callee) {
    code.forget();
    tracer.start(code, caller, caller - REACH, caller + REACH, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.CALL && architecture.calledFunction(code, tracer.nextPc()) == callee) {
        return tracer.nextPc();
      }
    }
    return 0;
  }

  private long framePointerAt(long functionStart, long pc) {
    int sp = architecture.spRegister();
    long atFirstCall = Expression.UNKNOWN;
    code.forget();
    tracer.start(code, functionStart, functionStart, functionStart + REACH, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      long distance =
          Expression.offset(tracer.register(architecture.fpRegister()), 0)
              - Expression.offset(tracer.register(sp), 0);
      boolean known =
          isOnStack(tracer.register(sp)) && isOnStack(tracer.register(architecture.fpRegister()));
      long fp = known ? plus(register(sp), distance) : Expression.UNKNOWN;
      if (event == Event.CALL && tracer.nextPc() == pc) {
        return fp;
      }
      if (event == Event.CALL && atFirstCall == Expression.UNKNOWN) {
        atFirstCall = fp;
      }
    }
    return atFirstCall;
  }

  private boolean isOnStack(long expression) {
    return Expression.base(expression) == architecture.spRegister()
        && Expression.loads(expression) == 0;
  }
}
