package dev.jfathom.process.inspect;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.Crash;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.loaded.ImageSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A process whose threads can be copied: a live one, or a core file. Not thread-safe. */
public interface ThreadSource extends AutoCloseable {
  int pid();

  /** Its main class, jar or executable. */
  String program();

  Architecture architecture();

  /** The target's memory. Reads are not cached. */
  Memory memory();

  ImageSource images();

  /** The threads at this moment. */
  List<OsThread> threads();

  /**
   * Fills in the known registers of a thread, and runs {@code copy} while the thread is not
   * running. {@code copy} may run several times, and on another thread while the caller waits. Only
   * the last run counts, and only if the result is a success.
   */
  Capture capture(OsThread thread, Registers registers, Runnable copy);

  /** False if the process cannot change, so that reading it again would give the same result. */
  boolean isLive();

  /** A number that stays the same for as long as a waiting thread does not run. */
  default long activity(OsThread thread) {
    return 0;
  }

  /** The CPU time that a thread has used since it started. */
  default Optional<Duration> cpuTime(OsThread thread) {
    return Optional.empty();
  }

  /** The longest that a running thread has been suspended. */
  default Duration longestSuspension() {
    return Duration.ZERO;
  }

  /** Called if the runtime cannot be read. Throws, or returns to go on with native frames only. */
  default void runtimeIsUnreadable(SetupException failure) {
    throw failure;
  }

  default Optional<Crash> crash() {
    return Optional.empty();
  }

  /** Whole sentences about what is missing or not trusted. Asked after the threads were walked. */
  default List<String> warnings() {
    return List.of();
  }

  @Override
  void close();
}
