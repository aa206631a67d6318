package dev.jfathom.elf.cfi;

import java.util.List;
import java.util.Objects;

/**
 * How to find the caller from one instruction. It refers to no file, and equal rules can be shared:
 * a library has few different ones.
 */
public final class UnwindRule {
  record Restore(int register, Recovery recovery) {}

  final Recovery cfa;
  final Recovery returnAddress;

  /** The registers that the table mentions. Of the rest, the callee-saved ones are unchanged. */
  final List<Restore> restores;

  private final boolean signalFrame;

  UnwindRule(Recovery cfa, Recovery returnAddress, List<Restore> restores, boolean signalFrame) {
    this.cfa = cfa;
    this.returnAddress = returnAddress;
    this.restores = restores;
    this.signalFrame = signalFrame;
  }

  /** Whether the frame is the kernel's record of a signal, so that its caller made no call. */
  public boolean isSignalFrame() {
    return signalFrame;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof UnwindRule rule
        && cfa.equals(rule.cfa)
        && returnAddress.equals(rule.returnAddress)
        && restores.equals(rule.restores)
        && signalFrame == rule.signalFrame;
  }

  @Override
  public int hashCode() {
    return Objects.hash(cfa, returnAddress, restores, signalFrame);
  }
}
