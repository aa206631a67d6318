package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import java.util.ArrayList;
import java.util.List;

/**
 * How to find the caller from one instruction. It refers to no file, and equal rules can be shared:
 * a library has few different ones.
 */
public final class UnwindRule {
  record Restore(int register, Recovery recovery) {}

  /** These are serialised by ordinal, so their order must not change. */
  enum Kind {
    EXACT,
    SIGNAL,
    AT_CALLS
  }

  final Recovery cfa;
  final Recovery returnAddress;

  /** The registers that the table mentions. Of the rest, the callee-saved ones are unchanged. */
  final Restore[] restores;

  final Kind kind;

  UnwindRule(Recovery cfa, Recovery returnAddress, List<Restore> restores, Kind kind) {
    this.cfa = cfa;
    this.returnAddress = returnAddress;
    this.restores = restores.toArray(Restore[]::new);
    this.kind = kind;
  }

  /** For a signal frame that has all the registers in DWARF's order, this far above sp. */
  public static UnwindRule ofSignalFrame(Architecture cpu, int registersAt) {
    List<Restore> restores = new ArrayList<>();
    for (int register = 0; register < cpu.registerCount(); register++) {
      restores.add(new Restore(register, Recovery.storedAtCfa((long) register * cpu.wordSize())));
    }
    Recovery pc = restores.remove(cpu.pcRegister()).recovery();
    Recovery cfa = Recovery.value(cpu.spRegister(), registersAt);
    return new UnwindRule(cfa, pc, restores, Kind.SIGNAL);
  }

  /** Whether the frame is the kernel's record of a signal, so that its caller made no call. */
  public boolean isSignalFrame() {
    return kind == Kind.SIGNAL;
  }

  /** Whether the table may be wrong in a prologue or an epilogue. */
  public boolean holdsOnlyAtCalls() {
    return kind == Kind.AT_CALLS;
  }

  /** Whether the frame cannot be found without this register. */
  public boolean isBasedOn(int register) {
    return cfa.base() == register;
  }

  /** Whether the return address is still in this register. */
  public boolean returnsBy(int register) {
    return returnAddress.base() == register && !returnAddress.stored();
  }

  // equals and hashCode avoid the records' generated methods, which C1 compiles to slow code.
  @Override
  public boolean equals(Object other) {
    if (!(other instanceof UnwindRule rule) || restores.length != rule.restores.length) {
      return false;
    }
    boolean same =
        cfa.isSameAs(rule.cfa) && returnAddress.isSameAs(rule.returnAddress) && kind == rule.kind;
    for (int i = 0; same && i < restores.length; i++) {
      Restore mine = restores[i];
      Restore theirs = rule.restores[i];
      same = mine.register() == theirs.register() && mine.recovery().isSameAs(theirs.recovery());
    }
    return same;
  }

  @Override
  public int hashCode() {
    long hash = 31 * cfa.offset() + cfa.base();
    for (Restore restore : restores) {
      hash = 31 * (31 * hash + restore.register()) + restore.recovery().offset();
    }
    return Long.hashCode(hash);
  }
}
