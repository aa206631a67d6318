import java.util.concurrent.locks.LockSupport;

/**
 * Allocates, waits for a monitor and parks, for profilers that record those.
 *
 * <p>Truth: a thread named {@link #NAME} waits for the monitor of a Contended$Gate while the main
 * thread holds it and allocates byte arrays in Contended.allocate. It then parks on that gate.
 *
 * <p>Usage: java Contended SECONDS
 */
public class Contended {
  static final String NAME = "wait;er \"線程\"";

  static final class Gate {}

  static final Gate GATE = new Gate();
  static volatile Object sink;

  static void allocate(long nanos) {
    long end = System.nanoTime() + nanos;
    while (System.nanoTime() - end < 0) {
      for (int i = 0; i < 1000; i++) {
        sink = new byte[100];
      }
    }
  }

  static void pass() {
    synchronized (GATE) {
      sink = GATE;
    }
    LockSupport.parkNanos(GATE, 50_000_000);
  }

  public static void main(String[] args) throws InterruptedException {
    Thread waiter = new Thread(Contended::pass, NAME);
    synchronized (GATE) {
      waiter.start();
      while (waiter.getState() != Thread.State.BLOCKED) {
        allocate(1_000_000);
      }
      allocate((long) (Double.parseDouble(args[0]) * 1e9));
    }
    waiter.join();
  }
}
