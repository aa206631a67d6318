import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;

/**
 * Has a thread wait for ever in each of several native methods. With -Xcomp these are called
 * through compiled wrappers, as they are in any program that has called them often.
 *
 * <p>Truth: the thread named X waits under WrappedWaits.X.
 *
 * <p>Usage: java WrappedWaits
 */
public class WrappedWaits {
  interface Wait {
    void run() throws Exception;
  }

  static void parking() {
    while (true) LockSupport.park();
  }

  static void sleeping() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  static synchronized void waiting() throws InterruptedException {
    while (true) WrappedWaits.class.wait();
  }

  static void selecting() throws IOException {
    try (Selector selector = Selector.open()) {
      while (true) selector.select();
    }
  }

  static void accepting() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.accept().close();
    }
  }

  static void start(String name, Wait wait) {
    Runnable task =
        () -> {
          try {
            wait.run();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        };
    new Thread(task, name).start();
  }

  public static void main(String[] args) {
    start("parking", WrappedWaits::parking);
    start("sleeping", WrappedWaits::sleeping);
    start("waiting", WrappedWaits::waiting);
    start("selecting", WrappedWaits::selecting);
    start("accepting", WrappedWaits::accepting);
    System.out.println("ready");
  }
}
