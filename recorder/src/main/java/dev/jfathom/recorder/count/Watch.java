package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.recorder.perf.limit.HitObserver;
import java.util.List;
import java.util.Optional;

/** Says which functions get breakpoints, and makes samples of their calls. */
interface Watch {
  /**
   * Finds the functions to watch; empty if they are not loaded.
   *
   * @throws SetupException with the reason and the fix, if they are there but cannot be watched
   */
  List<EntryPoint> find(List<NativeModule> modules);

  /** The reason and the fix to report if no function was found. */
  String whyAbsent();

  /** Whether to attach to a process that has not loaded the functions yet. */
  boolean waitsForLibrary();

  /** A finding that results may be off by this factor; empty if none depends on tight loops. */
  Optional<Detail> tightLoopError(double factor);

  /**
   * The functions that can be called in a tight loop, and so need calibration breakpoints. If there
   * are any, the other functions need no breakpoints.
   */
  default List<EntryPoint> tightlyCalled(int pid, List<EntryPoint> functions) {
    return functions;
  }

  default HitObserver observer() {
    return HitObserver.NONE;
  }

  /** The process has just got breakpoints on these functions, before or after the start. */
  default void armed(int pid, List<EntryPoint> functions) {}

  /** The process has lost its breakpoints, or has ended. */
  default void disarmed(int pid) {}

  /** The breakpoints are about to be switched on. */
  default void started() {}

  /** The breakpoints have been switched off for good. */
  default void stopped() {}

  /** Takes one call. The snapshot's pc is the function's first instruction. */
  void called(EntryPoint function, Sample hit);

  /** Precedes each batch of calls, all of which happened before this moment. */
  default void batchStarted() {}

  /** Called after each drain. With {@code flush}, all pending samples must be written. */
  default void settle(boolean flush) {}

  long samples();
}
