import com.sun.management.ThreadMXBean;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Allocates a little, quickly, in threads that then end.
 *
 * <p>Truth: fill allocates nearly all the bytes of these threads, and the JVM counts the sum.
 *
 * <p>Usage: {@code java Burst THREADS KIBIBYTES}. For each line of input it runs that many threads
 * named "burst", one after the other, that each allocate that much. Then it prints "done", the
 * bytes and the elapsed nanoseconds.
 */
public class Burst {
  static final ThreadMXBean JVM = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  static final int OBJECTS_PER_KIBIBYTE = 16;
  static volatile Object sink;

  public static void main(String[] args) throws InterruptedException {
    int threads = Integer.parseInt(args[0]);
    int kibibytes = Integer.parseInt(args[1]);
    AtomicLong bytes = new AtomicLong();
    Runnable task =
        () -> {
          fill(kibibytes);
          bytes.addAndGet(JVM.getThreadAllocatedBytes(Thread.currentThread().getId()));
        };
    Scanner in = new Scanner(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready");
    while (in.hasNext()) {
      in.next();
      long start = System.nanoTime();
      for (int i = 0; i < threads; i++) {
        Thread thread = new Thread(task, "burst");
        thread.start();
        thread.join();
      }
      System.out.println("done " + bytes.getAndSet(0) + " " + (System.nanoTime() - start));
    }
  }

  static void fill(int kibibytes) {
    for (int i = 0; i < kibibytes * OBJECTS_PER_KIBIBYTE; i++) sink = new byte[48];
  }
}
