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
   * Empty if they are not loaded.
   *
   * @throws SetupException with the cause and the cure, if they are there but cannot be watched
   */
  List<EntryPoint> find(List<NativeModule> modules);

  /** The cause and the cure, if none was found. */
  String whyAbsent();

  /** Whether to attach to a process that has not loaded them yet. */
  boolean waitsForLibrary();

  /** Says what is off by this factor, if anything rests on the time between hits alone. */
  Optional<Detail> tightLoopError(double factor);

  /**
   * Those of the functions that can be called in a tight loop, and so need echoes. If there are
   * any, the others need no breakpoints.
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

  /** The snapshot stands at the function's first instruction. */
  void called(EntryPoint function, Sample hit);

  /** Precedes the calls that came before it. */
  default void batchStarted() {}

  /** Follows each drain. With {@code flush}, no sample may be held back. */
  default void settle(boolean flush) {}

  long samples();
}
