package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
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

  /** The process has just got its breakpoints. */
  default void armed(int pid) {}

  /** The snapshot stands at the function's first instruction, for so many calls. */
  void called(EntryPoint function, StackSnapshot snapshot, double scale);

  /** Precedes the calls that came before it. */
  default void batchStarted() {}

  /** Follows each drain. With {@code flush}, nothing may be held back. */
  default void settle(boolean flush) {}

  long samples();

  /** What a user should know if the breakpoints were hit this often while they were on. */
  default Optional<String> caveat(double hitsPerSecond) {
    return Optional.empty();
  }
}
