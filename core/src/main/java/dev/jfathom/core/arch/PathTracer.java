package dev.jfathom.core.arch;

import static dev.jfathom.core.arch.Expression.UNKNOWN;
import static dev.jfathom.core.arch.Expression.plus;

import dev.jfathom.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What the tracers of all CPUs share: the order of paths, the budget, and the state along a path. A
 * subclass says what one instruction does.
 */
public abstract class PathTracer implements CodeTracer {
  private final TraceState state;
  private final int wordSize;
  private final int spRegister;
  private final long callerSaved;
  private Memory code = (address, into, offset, length) -> 0;
  private long pc;
  private long start;
  private long end;
  private int budget;
  private int realignments;
  private long jumpTarget;
  private boolean pathEnded;
  private boolean inCall;

  protected PathTracer(Architecture cpu) {
    state = new TraceState(cpu.registerCount());
    wordSize = cpu.wordSize();
    spRegister = cpu.spRegister();
    callerSaved = ((1L << cpu.registerCount()) - 1) & ~cpu.calleeSaved() & ~(1L << spRegister);
  }

  /** Makes the instruction at an address the current one. Returns its length, or 0 if none. */
  protected abstract int decode(Memory code, long address);

  /** Runs the current instruction, with {@link #nextPc()} past it. Null unless it is an event. */
  protected abstract @Nullable Event execute();

  @Override
  public final void start(Memory code, long pc, long start, long end, int instructionBudget) {
    this.code = code;
    this.pc = pc;
    this.start = start;
    this.end = end;
    budget = instructionBudget;
    realignments = 0;
    pathEnded = false;
    inCall = false;
    state.reset();
  }

  @Override
  public final @Nullable Flow flowAt(Memory code, long address, long start, long end) {
    int length = address >= start && address < end ? decode(code, address) : 0;
    if (length == 0) {
      return null;
    }
    if (!mayChangeFlow()) {
      return new Flow(null, length, address + length, 0);
    }
    start(code, address + length, start, end, 0);
    Event event = execute();
    boolean goesOn = !pathEnded && (event == null || event == Event.CALL);
    return new Flow(event, length, goesOn ? pc : 0, state.hasFork() ? state.resumeFork() : 0);
  }

  /** False if control surely goes on after the decoded instruction. That saves executing it. */
  protected boolean mayChangeFlow() {
    return true;
  }

  @Override
  public final Event next() {
    if (inCall) {
      inCall = false;
      forget(callerSaved);
    }
    while (budget > 0 && (!pathEnded || state.hasFork())) {
      budget--;
      if (pathEnded) {
        pc = state.resumeFork();
      }
      int length = isInside(pc) && state.visit(pc) ? decode(code, pc) : 0;
      pathEnded = length == 0;
      pc += length;
      Event event = pathEnded ? null : execute();
      if (event != null) {
        inCall = event == Event.CALL;
        pathEnded = !inCall;
        return event;
      }
    }
    return Event.END;
  }

  @Override
  public final long nextPc() {
    return pc;
  }

  @Override
  public final long register(int register) {
    return state.get(register);
  }

  @Override
  public final long jumpTarget() {
    return jumpTarget;
  }

  @Override
  public final long load(long address) {
    return state.load(address);
  }

  @Override
  public final long whereStored(long value) {
    return state.whereStored(value);
  }

  @Override
  public final CallerRule frameRule(int frameBytes) {
    long callerSp = plus(register(spRegister), frameBytes);
    return new CallerRule(
        load(plus(callerSp, -wordSize)), callerSp, load(plus(callerSp, -2L * wordSize)));
  }

  protected final Memory code() {
    return code;
  }

  /** An unknown sp gets a placeholder value, so that later pops still match their pushes. */
  protected final void set(int register, long value) {
    boolean lostSp = register == spRegister && value == UNKNOWN;
    state.set(register, lostSp ? Expression.opaque(realignments++) : value);
  }

  /** Makes the registers in a mask unknown. */
  protected final void forget(long registers) {
    for (long left = registers; left != 0; left &= left - 1) {
      set(Long.numberOfTrailingZeros(left), UNKNOWN);
    }
  }

  protected final void store(long address, long value) {
    pathEnded |= !state.store(address, value);
  }

  /** Follows a direct jump, unless it leaves the code. */
  protected final @Nullable Event jump(long target) {
    if (!isInside(target)) {
      return Event.JUMP_OUT;
    }
    pc = target;
    return null;
  }

  protected final void setJumpTarget(long expression) {
    jumpTarget = expression;
  }

  /** Saves the taken side of a conditional branch, to be followed later. */
  protected final void fork(long target) {
    state.fork(target);
  }

  /** Ends the current path, at an instruction that traps. */
  protected final void endPath() {
    pathEnded = true;
  }

  private boolean isInside(long address) {
    return address >= start && address < end;
  }
}
