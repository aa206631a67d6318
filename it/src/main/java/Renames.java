import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads whose names say what they are doing. All names are longer than the kernel's 15 bytes, and
 * start alike.
 *
 * <p>Truth: a thread's name ends in "red" while it is in Renames.red, and likewise for "green" and
 * "blue". The names also count the requests, so each is new. "the main thread" and "a worker
 * thread" rename themselves for each request, which waits for a monitor, allocates, and then
 * sleeps. "an idle thread" waits throughout, and is renamed by another from "an idle thread: early"
 * to "an idle thread: late" halfway.
 *
 * <p>Usage: java Renames REQUESTS MILLIS_PER_REQUEST, which is mostly CPU time. It starts at a byte
 * of input, and exits after "done" and another.
 */
public class Renames {
  static final Object GATE = new Object();
  static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();
  static long nanosPerRequest;
  static volatile Object sink;

  public static void main(String[] args) throws Exception {
    int requests = Integer.parseInt(args[0]);
    nanosPerRequest = (long) (Double.parseDouble(args[1]) * 1e6);
    Thread idle = Locks.start("an idle thread: early", () -> Locks.sleep(Long.MAX_VALUE));
    System.out.println("ready");
    System.in.read();
    Thread worker = Locks.start("a worker thread", () -> serve("a worker thread", 0, requests));
    serve("the main thread", 0, requests / 2);
    idle.setName("an idle thread: late");
    serve("the main thread", requests / 2, requests);
    worker.join();
    System.out.println("done");
    System.in.read();
  }

  static void serve(String name, int from, int to) {
    Thread self = Thread.currentThread();
    for (int request = from; request < to; request++) {
      String prefix = name + ": request " + request + " ";
      self.setName(prefix.concat("red"));
      red();
      self.setName(prefix.concat("green"));
      green();
      self.setName(prefix.concat("blue"));
      blue();
    }
  }

  static void red() {
    handle();
  }

  static void green() {
    handle();
  }

  static void blue() {
    handle();
  }

  static void handle() {
    synchronized (GATE) {
      long end = CLOCKS.getCurrentThreadCpuTime() + nanosPerRequest;
      while (CLOCKS.getCurrentThreadCpuTime() < end) {
        for (int i = 0; i < 100; i++) {
          sink = new byte[256];
        }
      }
    }
    LockSupport.parkNanos(nanosPerRequest / 2);
  }
}
