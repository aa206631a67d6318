/**
 * Threads with names that the kernel cannot hold, which keep the collector busy.
 *
 * <p>Truth: the threads named {@link #LATIN} and {@link #WIDE} are always in Named.allocate. The
 * first has lived through collections before "ready"; the second starts only after a line has been
 * read from standard input. The main thread goes on calling System.gc.
 *
 * <p>Usage: java Named SECONDS. It exits after "done" and another byte of input.
 */
public class Named {
  static final String LATIN = "a thread with a name of more than fifteen bytes, café";
  static final String WIDE = "started later 線程 😀";

  static volatile Object sink;
  static volatile int spins;

  static void allocate() {
    while (true) {
      sink = new long[16];
      for (int i = 0; i < 100; i++) {
        spins = i;
      }
    }
  }

  static void start(String name) {
    Thread thread = new Thread(Named::allocate, new String(name.toCharArray()));
    thread.setDaemon(true);
    thread.start();
  }

  public static void main(String[] args) throws Exception {
    start(LATIN);
    System.gc();
    System.gc();
    System.out.println("ready");
    System.in.read();
    start(WIDE);
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    while (System.nanoTime() - end < 0) {
      System.gc();
      Thread.sleep(50);
    }
    System.out.println("done");
    System.in.read();
  }
}
