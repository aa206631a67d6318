import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Programs whose processes and threads come, go and change. Each says "ready", and exits at the end
 * of its input.
 *
 * <p>Usage: java Lives$Worker, and so on.
 */
public class Lives {
  static final long REST_NANOS = 2_000_000;

  static volatile long sink = 1;

  /** Truth: the thread "worker" computes in Worker.work, and the main thread waits for input. */
  public static class Worker {
    static void work() {
      burn();
    }

    public static void main(String[] args) throws IOException {
      repeat("worker", Worker::work);
      awaitEnd();
    }
  }

  /** Truth: the thread "worker" computes in Tester.test. */
  public static class Tester {
    static void test() {
      burn();
    }

    public static void main(String[] args) throws IOException {
      repeat("worker", Tester::test);
      awaitEnd();
    }
  }

  /** Starts a Worker, and a Tester behind a shell, and waits for them. */
  public static class Build {
    public static void main(String[] args) throws Exception {
      String java = System.getProperty("java.home") + "/bin/java";
      String classes = System.getProperty("java.class.path");
      Process worker = start(java, "-cp", classes, "Lives$Worker");
      Process tester =
          start("sh", "-c", "\"$@\"; exit", "sh", java, "-cp", classes, "Lives$Tester");
      System.exit(worker.waitFor() + tester.waitFor());
    }

    static Process start(String... command) throws IOException {
      return new ProcessBuilder(command).inheritIO().start();
    }
  }

  /** After a byte of input, runs 3,000 brief threads, four at a time, and then says "done". */
  public static class Crowd {
    public static void main(String[] args) throws Exception {
      System.out.println("ready");
      System.in.read();
      Thread[] threads = new Thread[4];
      for (int i = 0; i < 3000 + threads.length; i++) {
        int slot = i % threads.length;
        if (threads[slot] != null) threads[slot].join();
        if (i < 3000) {
          threads[slot] = new Thread(Lives::burn, "brief");
          threads[slot].start();
        }
      }
      System.out.println("done");
      awaitEnd();
    }
  }

  /**
   * At a byte of input, one thread renames itself, in a part that the kernel's name lacks, and the
   * main thread renames another. Truth: their names end in "old" before that and "new" after.
   */
  public static class Renamed {
    static volatile String ownName = "renamed by itself: old";

    static void renameAndBurn() {
      Thread self = Thread.currentThread();
      if (!self.getName().equals(ownName)) self.setName(ownName);
      burn();
    }

    public static void main(String[] args) throws IOException {
      repeat(ownName, Renamed::renameAndBurn);
      Thread other = repeat("renamed by another: old", Lives::burn);
      System.in.read();
      ownName = "renamed by itself: new";
      other.setName("renamed by another: new");
      awaitEnd();
    }
  }

  static Thread repeat(String name, Runnable task) {
    Thread thread =
        new Thread(
            () -> {
              while (true) {
                task.run();
                LockSupport.parkNanos(REST_NANOS);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    System.out.println("ready");
    return thread;
  }

  static void awaitEnd() throws IOException {
    while (System.in.read() >= 0) {}
  }

  static void burn() {
    long x = sink;
    for (int i = 0; i < 200_000; i++) {
      x ^= x << 13;
      x ^= x >>> 7;
      x ^= x << 17;
    }
    sink = x;
  }
}
