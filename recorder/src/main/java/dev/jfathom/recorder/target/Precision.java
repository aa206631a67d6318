package dev.jfathom.recorder.target;

import dev.jfathom.core.profile.RecordingInfo;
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
      " For exact ones, start the JVM with -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints";
  private static final String OR_LAUNCH = " or through 'jfathom record -- COMMAND'";

  private final ProcessMemory memory;
  private final Policy policy;
  private final boolean exact;

  /** The flag's address if we switched it on, else 0. */
  private final long switched;

  Precision(HotSpotVm vm, ProcessMemory memory, Policy policy) {
    this.memory = memory;
    this.policy = policy;
    boolean wasOn = vm.recordsAllPositions();
    long address = wasOn || policy == Policy.LEAVE_ALONE ? 0 : vm.allPositionsSwitch().orElse(0);
    switched = address != 0 && memory.writeByte(address, (byte) 1) ? address : 0;
    exact = wasOn || (switched != 0 && policy == Policy.SWITCH_ON && !vm.hasOptimizedCode());
  }

  /** What the user should know about inlined frames, if they are not exact. */
  Optional<String> caveat() {
    if (exact) {
      return Optional.empty();
    }
    String cause =
        switched != 0
            ? " in code that was compiled before DebugNonSafepoints could be switched on."
            : ", because DebugNonSafepoints is off.";
    String otherCures =
        switch (policy) {
          case LEAVE_ALONE ->
              OR_LAUNCH + "; --precise gives them for code compiled while recording";
          case BORROW -> OR_LAUNCH;
          case SWITCH_ON -> "";
        };
    return Optional.of(RecordingInfo.APPROXIMATE_INLINING + cause + RESTART + otherCures + ".");
  }

  /** The caller makes sure that the pid still means the same program. */
  void giveBack() {
    if (switched != 0 && policy == Policy.BORROW) {
      memory.writeByte(switched, (byte) 0);
    }
  }
}
