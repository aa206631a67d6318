import com.sun.management.ThreadMXBean;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Three sites allocate as fast as they can: small objects, middling arrays, and arrays that are
 * mostly too large for what is left of a TLAB.
 *
 * <p>Truth: small, middling and large have 60, 30 and 10% of the bytes, and the JVM counts the sum.
 *
 * <p>Usage: {@code java Allocates [IDLE_THREADS]}. For each line of input it allocates for that
 * many seconds of CPU time, in a new thread named "allocator", and prints "done", the bytes and the
 * elapsed nanoseconds. It keeps that thread alive, and its count readable, until the input ends.
 */
public class Allocates {
  static final class Node {
    long a, b, c, d, e, f, g, h;
  }

  static final ThreadMXBean JVM = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  static final int UNIT = 16 << 10;
  static final int ARRAY_HEADER = 16;
  static final int NODE_BYTES = 80;
  static final Semaphore DONE = new Semaphore(0);
  static Object sink;
  static long seed = 1;

  /** How many bytes each site is behind its share. */
  static final long[] OWED = new long[3];

  public static void main(String[] args) {
    work(0.1);
    for (int i = args.length == 0 ? 0 : Integer.parseInt(args[0]); i > 0; i--) start("idle", 0);
    Scanner in = new Scanner(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready");
    while (in.hasNext()) start("allocator", Double.parseDouble(in.next()));
  }

  static void start(String name, double seconds) {
    Runnable task =
        () -> {
          if (seconds > 0) System.out.println("done " + work(seconds));
          DONE.release();
          while (true) LockSupport.park();
        };
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
    DONE.acquireUninterruptibly();
  }

  static String work(double seconds) {
    long id = Thread.currentThread().getId();
    long before = JVM.getThreadAllocatedBytes(id);
    long start = System.nanoTime();
    long end = JVM.getCurrentThreadCpuTime() + (long) (seconds * 1e9);
    while (JVM.getCurrentThreadCpuTime() < end) {
      for (int i = 0; i < 16; i++) round();
    }
    return (JVM.getThreadAllocatedBytes(id) - before) + " " + (System.nanoTime() - start);
  }

  /** A round has a random size, so that no site correlates with TLAB boundaries. */
  static void round() {
    int unit = 1 + random(UNIT);
    OWED[0] += 6L * unit;
    OWED[1] += 3L * unit;
    OWED[2] += unit;
    while (OWED[0] > 0) OWED[0] -= small();
    while (OWED[1] > 0) OWED[1] -= middling(1 + random(1024));
    while (OWED[2] > 0) OWED[2] -= large((4 << 10) + random(1 << (10 + random(9))));
  }

  static int small() {
    sink = new Node();
    return NODE_BYTES;
  }

  static int middling(int words) {
    sink = new byte[8 * words];
    return ARRAY_HEADER + 8 * words;
  }

  static int large(int words) {
    sink = new long[words];
    return ARRAY_HEADER + 8 * words;
  }

  static int random(int bound) {
    seed = seed * 6364136223846793005L + 1442695040888963407L;
    return (int) ((seed >>> 33) % bound);
  }
}
