package dev.jfathom.linux.process;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.time.Duration;

/**
 * A one-shot timer of the kernel's that sends a signal to the thread that created it. It also fires
 * while the process is stopped or frozen. Setting it allocates nothing.
 */
final class SignalTimer implements AutoCloseable {
  private static final int CLOCK_MONOTONIC = 1;

  // struct sigevent, and after it the timer's id
  private static final int SIGNAL_AT = 8;
  private static final int NOTIFY_AT = 12;
  private static final int THREAD_AT = 16;
  private static final int ID_AT = 64;
  private static final int SIGEV_THREAD_ID = 4;

  // struct itimerspec
  private static final int SECONDS_AT = 16;
  private static final int NANOS_AT = 24;
  private static final int SPEC_SIZE = 32;

  /** No timer has this id, so a timer that could not be created does nothing. */
  private static final int NO_TIMER = -1;

  private final int id;

  SignalTimer(int signal) {
    NativeBuffer event = NativeBuffer.scratch();
    event.bytes().putInt(SIGNAL_AT, signal).putInt(NOTIFY_AT, SIGEV_THREAD_ID);
    event.bytes().putInt(THREAD_AT, (int) Syscall.GETTID.call());
    long result =
        Syscall.TIMER_CREATE.call(CLOCK_MONOTONIC, event.address(), event.address() + ID_AT);
    id = result == 0 ? event.bytes().getInt(ID_AT) : NO_TIMER;
  }

  /** A delay of zero cancels it. Returns whether it had fired, or had not been set. */
  boolean set(Duration delay) {
    NativeBuffer specs = NativeBuffer.scratch();
    specs.bytes().putLong(SECONDS_AT, delay.toSeconds()).putLong(NANOS_AT, delay.toNanosPart());
    long next = specs.address();
    return Syscall.TIMER_SETTIME.attempt(id, 0, next, next + SPEC_SIZE, 0) == 0
        && specs.bytes().getLong(SPEC_SIZE + SECONDS_AT) == 0
        && specs.bytes().getLong(SPEC_SIZE + NANOS_AT) == 0;
  }

  @Override
  public void close() {
    Syscall.TIMER_DELETE.call(id);
  }
}
