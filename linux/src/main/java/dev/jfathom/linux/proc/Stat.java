package dev.jfathom.linux.proc;

import java.util.List;
import java.util.Optional;

/**
 * The stat file of a process or thread. Its times come in steps of 10 ms.
 *
 * @param startNanos since boot; with the pid, it identifies a process
 * @param childUserNanos used by children that have been waited for, as is {@code childSystemNanos}
 * @param isInBackground whether it has a terminal, which another process group is using
 * @param firstStack the address at which the stack of the process began, which is random for each
 *     program that is executed; 0 without the right to trace it
 */
public record Stat(
    char state,
    int threadCount,
    long startNanos,
    long userNanos,
    long systemNanos,
    long childUserNanos,
    long childSystemNanos,
    boolean isInBackground,
    long firstStack) {
  /** The unit of the file's times. USER_HZ is 100 on every architecture that runs a JVM. */
  static final long TICK_NANOS = 10_000_000;

  // Fields as proc(5) numbers them.
  private static final int STATE = 3;
  private static final int PGRP = 5;
  private static final int TPGID = 8;
  private static final int UTIME = 14;
  private static final int STIME = 15;
  private static final int CUTIME = 16;
  private static final int CSTIME = 17;
  private static final int NUM_THREADS = 20;
  private static final int STARTTIME = 22;
  private static final int STARTSTACK = 28;

  static Optional<Stat> parse(String text) {
    // The name before the state may hold anything, brackets and spaces too.
    int nameEnd = text.lastIndexOf(") ");
    if (nameEnd < 0) {
      return Optional.empty();
    }
    List<String> fields = KernelFiles.split(text.substring(nameEnd + 2), ' ');
    return Optional.of(
        new Stat(
            fields.getFirst().charAt(0),
            (int) number(fields, NUM_THREADS),
            number(fields, STARTTIME) * TICK_NANOS,
            number(fields, UTIME) * TICK_NANOS,
            number(fields, STIME) * TICK_NANOS,
            number(fields, CUTIME) * TICK_NANOS,
            number(fields, CSTIME) * TICK_NANOS,
            number(fields, TPGID) > 0 && number(fields, TPGID) != number(fields, PGRP),
            number(fields, STARTSTACK)));
  }

  /** Whether it is stopped by a signal, as opposed to by a tracer. */
  public boolean isStopped() {
    return state == 'T';
  }

  /** Whether the first thread has exited, which it may do before the others. */
  public boolean isZombie() {
    return state == 'Z' || state == 'X';
  }

  /** Whether every thread has exited. */
  public boolean hasExited() {
    return isZombie() && threadCount <= 1;
  }

  private static long number(List<String> fields, int field) {
    return Long.parseLong(fields.get(field - STATE));
  }
}
