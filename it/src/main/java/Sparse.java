import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * A server whose work is spread over threads that each use less than a sampling interval.
 *
 * <p>Each request spends the first quarter of its CPU time in parse and the rest in render. With
 * "pool", each of THREADS lasting workers serves one every EVERY_MILLIS on average. With "spawn",
 * one thread starts a new thread for a request every EVERY_MILLIS, and spends ACCEPT_MICROS in
 * accept before each. Beside them, one thread runs background for 20 ms a second.
 *
 * <p>Truth: each line of input is answered with the CPU nanoseconds used so far in parse, render,
 * background and accept.
 *
 * <p>Usage: java Sparse pool REQUEST_MICROS EVERY_MILLIS THREADS
 *
 * <p>or: java Sparse spawn REQUEST_MICROS EVERY_MILLIS ACCEPT_MICROS
 */
public class Sparse {
  private static final long MILLI = 1_000_000;
  private static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
  private static final AtomicLongArray USED = new AtomicLongArray(4);

  static volatile long sink = 1;

  static void parse(long nanos) {
    work(0, nanos);
  }

  static void render(long nanos) {
    work(1, nanos);
  }

  static void background() {
    work(2, 20 * MILLI);
  }

  static void accept(long nanos) {
    work(3, nanos);
  }

  static void request(long nanos) {
    parse(nanos / 4);
    render(nanos - nanos / 4);
  }

  static void work(int part, long nanos) {
    long start = CLOCK.getCurrentThreadCpuTime();
    long used = 0;
    while (used < nanos) {
      long end = System.nanoTime() + nanos - used;
      while (System.nanoTime() - end < 0) {
        for (int i = 0; i < 100; i++) {
          sink = sink * 31 + i;
        }
      }
      used = CLOCK.getCurrentThreadCpuTime() - start;
    }
    USED.addAndGet(part, used);
  }

  static void repeat(String name, double meanMillis, Runnable round) {
    Runnable rounds =
        () -> {
          double pause = ThreadLocalRandom.current().nextDouble();
          while (true) {
            LockSupport.parkNanos((long) (pause * meanMillis * MILLI));
            round.run();
            pause = 0.5 + ThreadLocalRandom.current().nextDouble();
          }
        };
    Thread thread = new Thread(null, rounds, name, 256 << 10);
    thread.setDaemon(true);
    thread.start();
  }

  public static void main(String[] args) throws Exception {
    long request = 1000 * Long.parseLong(args[1]);
    double every = Double.parseDouble(args[2]);
    int last = Integer.parseInt(args[3]);
    for (int i = 0; i < 2000; i++) {
      request(40_000);
    }
    if (args[0].equals("pool")) {
      for (int i = 0; i < last; i++) {
        repeat("worker", every, () -> request(request));
      }
    } else {
      repeat(
          "acceptor",
          every,
          () -> {
            accept(1000L * last);
            new Thread(() -> request(request), "task").start();
          });
    }
    repeat("background", 980, Sparse::background);
    System.out.println("ready");
    while (System.in.read() >= 0) {
      System.out.println("used " + USED);
    }
  }
}
