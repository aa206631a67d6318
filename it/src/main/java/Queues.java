import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that compete both for locks and for the CPU, and measure how long they wait.
 *
 * <p>Truth: the times that it prints, in nanoseconds. "enter" is the time spent waiting for a
 * monitor in Queues.enter, "lock" for a fair ReentrantLock in Queues.lock, and "reenter" for a
 * monitor in Queues.reenter, from the notification until Object.wait returns. Run it on one CPU, so
 * that a thread whose turn has come must still wait for the CPU.
 *
 * <p>Usage: java Queues SECONDS. It starts at a byte of input, and exits after "done" and another.
 */
public class Queues {
  static final class Gate {}

  static final int THREADS_PER_LOCK = 3;
  static final long HELD_NANOS = 300_000;
  static final long HELD_AFTER_NOTIFYING_MILLIS = 40;
  static final Gate GATE = new Gate();
  static final Gate SIGNAL = new Gate();
  static final ReentrantLock FAIR = new ReentrantLock(true);
  static final AtomicLong ENTER = new AtomicLong();
  static final AtomicLong LOCK = new AtomicLong();
  static final AtomicLong REENTER = new AtomicLong();
  static volatile boolean isOver;
  static long notifiedAt;

  interface Step {
    void take() throws InterruptedException;
  }

  public static void main(String[] args) throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS_PER_LOCK; i++) {
      threads.add(repeat("entering", go, Queues::enter));
      threads.add(repeat("locking", go, Queues::lock));
    }
    threads.add(repeat("notifying", go, Queues::notifyAndHold));
    repeat("notified", go, Queues::reenter);
    System.out.println("ready");
    System.in.read();
    go.countDown();
    Locks.sleep((long) (Double.parseDouble(args[0]) * 1000));
    isOver = true;
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("enter " + ENTER + "\nlock " + LOCK + "\nreenter " + REENTER + "\ndone");
    System.in.read();
  }

  static void enter() {
    long start = System.nanoTime();
    synchronized (GATE) {
      ENTER.addAndGet(System.nanoTime() - start);
      Rhythm.spin(HELD_NANOS);
    }
    Rhythm.spin(HELD_NANOS);
  }

  static void lock() {
    long start = System.nanoTime();
    FAIR.lock();
    try {
      LOCK.addAndGet(System.nanoTime() - start);
      Rhythm.spin(HELD_NANOS);
    } finally {
      FAIR.unlock();
    }
  }

  static void notifyAndHold() {
    synchronized (SIGNAL) {
      notifiedAt = System.nanoTime();
      SIGNAL.notify();
      Locks.sleep(HELD_AFTER_NOTIFYING_MILLIS);
    }
    Locks.sleep(HELD_AFTER_NOTIFYING_MILLIS);
  }

  static void reenter() throws InterruptedException {
    synchronized (SIGNAL) {
      SIGNAL.wait();
      REENTER.addAndGet(System.nanoTime() - notifiedAt);
    }
  }

  static Thread repeat(String name, CountDownLatch go, Step step) {
    return Locks.start(
        name,
        () -> {
          try {
            go.await();
            while (!isOver) {
              step.take();
            }
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
        });
  }
}
