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
   * A sample that comes later than this after its request is dropped. The thread had left its CPU,
   * so the sample would show the wake-up.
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

  /**
   * Whether a sample came soon enough after its request. The id must be one that this {@link
   * #contains}.
   */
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
