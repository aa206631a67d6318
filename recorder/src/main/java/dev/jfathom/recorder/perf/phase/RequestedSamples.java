package dev.jfathom.recorder.perf.phase;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.jfathom.linux.perf.EventSource.Inheritance;
import dev.jfathom.linux.perf.PerfException;

/**
 * One-shot timers with the shortest period, to see where a thread is running without suspending it.
 */
final class RequestedSamples {
  /** The kernel's shortest period. */
  private static final long PERIOD_NANOS = 10_000;

  /**
   * A later sample means that the thread had left its CPU. It would show the wake-up, so it is
   * dropped.
   */
  private static final long MAX_DELAY_NANOS = 2_000_000;

  /** Limits the descriptors that are taken between two drains. */
  private static final int MAX_OPEN = 256;

  private record Request(Timer timer, long timeNanos) {}

  private final TimerPool pool;
  private final LongObjectHashMap<Request> byId = new LongObjectHashMap<>();

  RequestedSamples(TimerPool pool) {
    this.pool = pool;
  }

  void request(int tid, int cpu) {
    int cpuIndex = pool.indexOf(cpu);
    if (cpuIndex < 0 || byId.size() >= MAX_OPEN || pool.freeDescriptors() <= 0) {
      return;
    }
    try {
      Timer timer = pool.open(tid, cpuIndex, PERIOD_NANOS, PERIOD_NANOS, Inheritance.NONE);
      timer.event().enableOnce();
      byId.put(timer.id(), new Request(timer, System.nanoTime()));
    } catch (PerfException _) {
      // The thread has exited.
    }
  }

  boolean contains(long eventId) {
    return !byId.isEmpty() && byId.containsKey(eventId);
  }

  /** For an id that it {@link #contains}. */
  boolean isPrompt(long eventId, long sampleNanos) {
    return sampleNanos - byId.get(eventId).timeNanos() < MAX_DELAY_NANOS;
  }

  /** Closes the timers whose samples, if they were prompt, were taken before this time. */
  void closeBefore(long drainedUntilNanos) {
    if (!byId.isEmpty()) {
      byId.removeAll((long _, Request request) -> {
        boolean isOver = drainedUntilNanos - request.timeNanos() > MAX_DELAY_NANOS;
        if (isOver) {
          pool.close(request.timer());
        }
        return isOver;
      });
    }
  }
}
