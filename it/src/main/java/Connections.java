import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * A new thread for each short spell of blocking socket calls, as in a server with a thread for each
 * connection.
 *
 * <p>Truth: the threads "connection-N" run one after another. Each spends 20 ms of CPU time in
 * Connections.echo, where it sends bytes to itself over loopback.
 *
 * <p>Usage: java Connections. It ends with its standard input.
 */
public class Connections {
  static final long NANOS_PER_THREAD = 20_000_000;
  static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();

  public static void main(String[] args) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        Socket near = new Socket(loopback, server.getLocalPort());
        Socket far = server.accept()) {
      near.setTcpNoDelay(true);
      Locks.start("acceptor", () -> serve(near, far));
      System.out.println("ready");
      while (System.in.read() >= 0) {}
      System.exit(0);
    }
  }

  static void serve(Socket near, Socket far) {
    try {
      for (int number = 0; ; number++) {
        Locks.start("connection-" + number, () -> echo(near, far)).join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void echo(Socket near, Socket far) {
    try {
      while (CLOCKS.getCurrentThreadCpuTime() < NANOS_PER_THREAD) {
        near.getOutputStream().write(1);
        far.getInputStream().read();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
