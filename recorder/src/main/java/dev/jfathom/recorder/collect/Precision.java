package dev.jfathom.recorder.collect;

import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.linux.launch.ByteGuard;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

  private final ProcessFiles files;
  private final PidWatch pidWatch;
  private final String programStamp;
  private final Policy policy;
  private final boolean switchFailed;

  private final Thread atShutdown = new Thread(this::switchOff);

  /** The address of a flag that is still to be switched off, else 0. */
  private long borrowed;

  /** Switches a borrowed flag off if this process is killed. */
  private @Nullable ByteGuard guard;

  Precision(HotSpotVm vm, ProcessFiles files, PidWatch pidWatch, Policy policy) {
    this.files = files;
    this.pidWatch = pidWatch;
    programStamp = files.programStamp();
    this.policy = policy;
    boolean wasOn = vm.recordsAllPositions();
    long address = wasOn || policy == Policy.LEAVE_ALONE ? 0 : vm.allPositionsSwitch().orElse(0);
    boolean switched = address != 0 && switchOn(address);
    switchFailed = !wasOn && !switched && policy != Policy.LEAVE_ALONE;
  }

  /** Present if the flag was to be switched on, and is still off. */
  Optional<String> caveat() {
    return switchFailed
        ? Optional.of("DebugNonSafepoints could not be switched on in the JVM.")
        : Optional.empty();
  }

  /** Switches off a flag that was only borrowed. The exit of this JVM does so too. */
  void giveBack() {
    switchOff();
    try {
      Runtime.getRuntime().removeShutdownHook(atShutdown);
    } catch (IllegalStateException shuttingDown) {
      // The hook finds nothing left to do.
    }
  }

  private synchronized boolean switchOn(long address) {
    if (policy == Policy.BORROW) {
      Runtime.getRuntime().addShutdownHook(atShutdown);
      borrowed = address;
      guard = ByteGuard.start(files.pid(), address).orElse(null);
    }
    boolean written = write(address, (byte) 1);
    if (!written) {
      dismissGuard();
    }
    return written;
  }

  private synchronized void switchOff() {
    if (borrowed != 0) {
      write(borrowed, (byte) 0);
      borrowed = 0;
    }
    dismissGuard();
  }

  private void dismissGuard() {
    if (guard != null) {
      guard.close();
      guard = null;
    }
  }

  /** The address means nothing in another process, or after an exec. */
  private boolean write(long address, byte value) {
    // We may be out of descriptors, and then have to trust that there has been no exec.
    String stamp = files.programStamp();
    return (stamp.isEmpty() || stamp.equals(programStamp))
        && !pidWatch.isReaped()
        && new ProcessMemory(files.pid()).writeByte(address, value);
  }
}
