import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Random;
import java.util.function.LongUnaryOperator;

/**
 * Uses a quarter of a core, spread over any number of threads and classes. Each thread wakes once a
 * second, and calls classes at random until it has had its share.
 *
 * <p>Usage: {@code java Crowd THREADS CLASSES}. It runs until its input ends.
 */
public class Crowd {
  static final long CPU_NANOS_A_SECOND = 250_000_000;
  static final int CALLS_BETWEEN_CHECKS = 20;
  static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();
  static long sink;

  static void work(LongUnaryOperator[] classes, long shareNanos, Random random)
      throws InterruptedException {
    Thread.sleep(random.nextInt(1000));
    while (true) {
      long end = CLOCKS.getCurrentThreadCpuTime() + shareNanos;
      while (CLOCKS.getCurrentThreadCpuTime() < end) {
        for (int i = 1; i <= CALLS_BETWEEN_CHECKS; i++) {
          sink += classes[random.nextInt(classes.length)].applyAsLong(i);
        }
      }
      Thread.sleep(1000);
    }
  }

  public static void main(String[] args) throws Exception {
    int threads = Integer.parseInt(args[0]);
    LongUnaryOperator[] classes = new LongUnaryOperator[Integer.parseInt(args[1])];
    for (int i = 0; i < classes.length; i++) classes[i] = Churn.define(i);
    for (int i = 0; i < threads; i++) {
      Random random = new Random(i);
      Thread thread =
          new Thread(() -> {
            try {
              work(classes, CPU_NANOS_A_SECOND / threads, random);
            } catch (InterruptedException e) {
              throw new IllegalStateException(e);
            }
          });
      thread.setDaemon(true);
      thread.start();
    }
    System.out.println("ready");
    while (System.in.read() >= 0) {}
  }
}
