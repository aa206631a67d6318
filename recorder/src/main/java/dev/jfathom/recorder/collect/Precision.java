package dev.jfathom.recorder.collect;

import dev.jfathom.core.runtime.PrecisionFlag;
import dev.jfathom.core.runtime.RuntimeInstance;
import dev.jfathom.linux.launch.ByteGuard;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Switches on a runtime's {@link PrecisionFlag}. That one byte is the only write that is ever made
 * to a target.
 */
final class Precision {
  /** What may be done to a runtime that was started without the flag. */
  enum Policy {
    LEAVE_ALONE,
    /** Switch it on while recording. */
    WHILE_RECORDING,
    /** Switch it on permanently; for a runtime that is opened before it compiles anything. */
    FOR_GOOD
  }

  private final ProcessFiles files;
  private final PidWatch pidWatch;
  private final String programStamp;
  private final Policy policy;
  private final Optional<PrecisionFlag> failed;
  private final Thread atShutdown = new Thread(this::switchOff);

  /** The address of a flag that is still to be switched off, else 0. */
  private long toRestore;

  /** Switches that flag off if this process is killed. */
  private @Nullable ByteGuard guard;

  Precision(RuntimeInstance runtime, ProcessFiles files, PidWatch pidWatch, Policy policy) {
    this.files = files;
    this.pidWatch = pidWatch;
    programStamp = files.programStamp();
    this.policy = policy;
    PrecisionFlag flag =
        policy == Policy.LEAVE_ALONE ? null : runtime.unsetPrecisionFlag().orElse(null);
    boolean isFine = flag == null || (flag.address() != 0 && switchOn(flag.address()));
    failed = Optional.ofNullable(isFine ? null : flag);
  }

  /** The flag, if it was to be switched on and is still off. */
  Optional<PrecisionFlag> failed() {
    return failed;
  }

  /** Switches the flag off if it was on only for the recording. A shutdown hook does the same. */
  void restore() {
    switchOff();
    try {
      Runtime.getRuntime().removeShutdownHook(atShutdown);
    } catch (IllegalStateException shuttingDown) {
      // The hook finds nothing left to do.
    }
  }

  private synchronized boolean switchOn(long address) {
    if (policy == Policy.WHILE_RECORDING) {
      Runtime.getRuntime().addShutdownHook(atShutdown);
      toRestore = address;
      guard = ByteGuard.start(files.pid(), address).orElse(null);
    }
    boolean written = write(address, (byte) 1);
    if (!written) {
      dismissGuard();
    }
    return written;
  }

  private synchronized void switchOff() {
    if (toRestore != 0) {
      write(toRestore, (byte) 0);
      toRestore = 0;
    }
    dismissGuard();
  }

  private void dismissGuard() {
    if (guard != null) {
      guard.close();
      guard = null;
    }
  }

  /**
   * Writes only if the process still runs the same program, since the address is wrong otherwise.
   */
  private boolean write(long address, byte value) {
    // We may be out of descriptors, and then have to trust that there has been no exec.
    String stamp = files.programStamp();
    return (stamp.isEmpty() || stamp.equals(programStamp))
        && !pidWatch.isReaped()
        && new ProcessMemory(files.pid()).writeByte(address, value);
  }
}
