import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads of different depths and rhythms, which measure their own CPU time.
 *
 * <p>Truth: each line of input is answered with the CPU nanoseconds used so far in each of deep,
 * shallow, deepPhase, shallowPhase, burstStart and burstEnd. Those whose names start with "deep"
 * run 5,000 frames down.
 *
 * <p>Usage: java Depths BUSY_THREADS PHASE_MILLIS
 */
public class Depths {
  private static final int DEPTH = 5000;
  private static final long MILLI = 1_000_000;
  private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
  private static final AtomicLongArray USED = new AtomicLongArray(6);

  static volatile long sink = 1;

  static void deep() {
    descend(DEPTH, 0, 20 * MILLI);
  }

  static void shallow() {
    work(1, 20 * MILLI);
  }

  static void deepPhase(long nanos) {
    descend(DEPTH, 2, nanos);
  }

  static void shallowPhase(long nanos) {
    work(3, nanos);
  }

  static void burstStart() {
    work(4, MILLI);
  }

  static void burstEnd() {
    work(5, MILLI);
  }

  static void descend(int frames, int part, long nanos) {
    if (frames > 1) {
      descend(frames - 1, part, nanos);
    } else {
      work(part, nanos);
    }
  }

  /** Rarely reads the CPU clock, since the kernel may switch threads at each reading. */
  static void work(int part, long nanos) {
    long start = CLOCK.getCurrentThreadCpuTime();
    long used = 0;
    while (used < nanos) {
      long end = System.nanoTime() + nanos - used;
      while (System.nanoTime() - end < 0) {
        for (int i = 0; i < 1000; i++) {
          sink = sink * 31 + i;
        }
      }
      used = CLOCK.getCurrentThreadCpuTime() - start;
    }
    USED.addAndGet(part, used);
  }

  static void repeat(Runnable round) {
    Runnable rounds =
        () -> {
          while (true) {
            round.run();
          }
        };
    Thread thread = new Thread(null, rounds, "worker", 8 << 20);
    thread.setDaemon(true);
    thread.start();
  }

  public static void main(String[] args) throws Exception {
    long phase = Long.parseLong(args[1]) * MILLI;
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      repeat(i % 2 == 0 ? Depths::deep : Depths::shallow);
    }
    repeat(() -> {
      deepPhase(phase);
      shallowPhase(3 * phase);
    });
    repeat(() -> {
      LockSupport.parkNanos(6 * MILLI);
      burstStart();
      burstEnd();
    });
    while (USED.get(3) == 0) {
      Thread.sleep(10);
    }
    System.out.println("ready");
    while (System.in.read() >= 0) {
      System.out.println("used " + USED);
    }
  }
}
