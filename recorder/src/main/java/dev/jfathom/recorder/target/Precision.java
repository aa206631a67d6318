package dev.jfathom.recorder.target;

import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;

/**
 * Whether a JVM's compilers record where inlined code lies between safepoints. Switching that on is
 * the only write that is ever made to a target: one byte, the value of a flag.
 */
final class Precision {
  /** What may be done to a JVM that was started without the flag. */
  enum Policy {
    LEAVE_ALONE,
    /** Switch it on while recording. */
    BORROW,
    /** Switch it on for good; for a JVM that is caught before it compiles anything. */
    SWITCH_ON
  }

  private static final String RESTART =
      "start the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints or through"
          + " 'jfathom record -- COMMAND'";

  private final ProcessMemory memory;
  private final Policy policy;
  private final boolean wasOn;

  /** The flag's address if we switched it on, else 0. */
  private final long switched;

  Precision(HotSpotVm vm, ProcessMemory memory, Policy policy) {
    this.memory = memory;
    this.policy = policy;
    wasOn = vm.recordsAllPositions();
    long address = wasOn || policy == Policy.LEAVE_ALONE ? 0 : vm.allPositionsSwitch().orElse(0);
    switched = address != 0 && memory.writeByte(address, (byte) 1) ? address : 0;
  }

  /** What the user should know about inlined frames, if they are not exact. */
  Optional<String> caveat() {
    if (wasOn || (switched != 0 && policy == Policy.SWITCH_ON)) {
      return Optional.empty();
    }
    if (switched != 0) {
      return Optional.of(
          "Inlined leaf frames and their lines are approximate in code that was compiled before"
              + " the recording began. For exact ones everywhere, "
              + RESTART
              + ".");
    }
    String orPrecise =
        policy == Policy.LEAVE_ALONE
            ? "; --precise gives them for code that is compiled while recording."
            : ".";
    return Optional.of(
        "Inlined leaf frames and their lines are approximate, because DebugNonSafepoints is off."
            + " For exact ones, "
            + RESTART
            + orPrecise);
  }

  /** The caller makes sure that the pid still means the same program. */
  void giveBack() {
    if (switched != 0 && policy == Policy.BORROW) {
      memory.writeByte(switched, (byte) 0);
    }
  }
}
