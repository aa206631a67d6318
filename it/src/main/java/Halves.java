import com.sun.management.ThreadMXBean;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;

/**
 * Two sites that allocate the same number of bytes in strict turns, one in 2 KiB arrays and one in
 * 200 KiB arrays.
 *
 * <p>Truth: small and large each have half of the bytes, and the JVM counts the sum.
 *
 * <p>Usage: {@code java Halves}. For each line of input it allocates for that many seconds of CPU
 * time, and prints "done", the bytes and the elapsed nanoseconds.
 */
public class Halves {
  static final ThreadMXBean JVM = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  static volatile Object sink;

  public static void main(String[] args) {
    work(0.2);
    Scanner in = new Scanner(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready");
    while (in.hasNext()) System.out.println("done " + work(Double.parseDouble(in.next())));
  }

  static String work(double seconds) {
    long id = Thread.currentThread().getId();
    long before = JVM.getThreadAllocatedBytes(id);
    long start = System.nanoTime();
    long end = JVM.getCurrentThreadCpuTime() + (long) (seconds * 1e9);
    while (JVM.getCurrentThreadCpuTime() < end) {
      small();
      large();
    }
    return (JVM.getThreadAllocatedBytes(id) - before) + " " + (System.nanoTime() - start);
  }

  static void small() {
    for (int i = 0; i < 100; i++) sink = new byte[2032];
  }

  static void large() {
    sink = new byte[204784];
  }
}
