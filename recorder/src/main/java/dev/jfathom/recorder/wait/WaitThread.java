package dev.jfathom.recorder.wait;

import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.threads.PolledThread;
import org.jspecify.annotations.Nullable;

/** What the {@link WaitReader} remembers of one thread between polls. */
final class WaitThread extends PolledThread {
  final Span span;

  /** Its id in its own pid namespace; 0 until it is needed. */
  int innerId;

  /** How often it was not found in the runtime's thread list. */
  int misses;

  /** The runtime's structure for it, as of the last time that it was read; 0 if there is none. */
  long managedThread;

  /** The thread under the name that it had when its stack was last copied. */
  @Nullable KeptThread foundAs;

  /** The monitor on which it waits for a notification; 0 if there is none. */
  long awaitedMonitor;

  /** Whether a garbage collection or an unloading of code may have made the last result wrong. */
  boolean isInDoubt;

  /** Whether the last result replaces a doubtful one of the same wait. */
  boolean isCorrection;

  /** How many polls in a row have found it waiting, with a stack that was marked stale. */
  int stalePolls;

  /** When it was last seen waiting; 0 if never. */
  long lastWaitedNanos;

  /** When its latest CPU sample was taken; 0 if it has had none. */
  long lastSampledNanos;

  WaitThread(int pid, int tid) {
    super(pid, tid);
    span = new Span(pid, tid);
  }
}
