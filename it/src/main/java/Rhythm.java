import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that wait again and again, for known times.
 *
 * <p>Truth: "worker" alternates 3 ms in Rhythm.work with 7 ms in Rhythm.rest. In turn, "entering"
 * waits 6 ms in Rhythm.enter for the monitor Gate, and "locking" 2 ms in Rhythm.lock for a
 * ReentrantLock. Nothing else is contention: a pool is idle, and the holder of the locks sleeps. At
 * the end it prints the shares of work and of the monitor as measured.
 *
 * <p>A pool that is fed has many threads, of which one spends 1 ms in Rhythm.brief every 5 ms.
 *
 * <p>Usage: java Rhythm SECONDS [fed]
 */
public class Rhythm {
  static final class Gate {}

  static final long MILLI = 1_000_000;
  static final int POOL_THREADS = 150;
  static final int WORK = 0;
  static final int REST = 1;
  static final int MONITOR = 2;
  static final int LOCK = 3;
  static final AtomicLongArray SPENT = new AtomicLongArray(4);
  static final Gate GATE = new Gate();
  static final ReentrantLock EXPLICIT = new ReentrantLock();
  static volatile long sink;

  public static void main(String[] args) {
    ExecutorService pool = Executors.newFixedThreadPool(POOL_THREADS);
    if (args.length > 1) {
      repeat("feeder", () -> feed(pool));
    } else {
      pool.execute(() -> {});
    }
    repeat("worker", Rhythm::workAndRest);
    Thread entering = repeat("entering", () -> whenWoken(MONITOR, Rhythm::enter));
    Thread locking = repeat("locking", () -> whenWoken(LOCK, Rhythm::lock));
    repeat("holder", () -> holdInTurn(entering, locking));
    Locks.sleep(300);
    System.out.println("ready");
    Locks.sleep((long) (Double.parseDouble(args[0]) * 1000));
    System.out.printf("work %.1f%%%nmonitor %.1f%%%n", share(WORK, REST), share(MONITOR, LOCK));
    System.exit(0);
  }

  static void workAndRest() {
    time(WORK, Rhythm::work);
    time(REST, Rhythm::rest);
  }

  static void feed(ExecutorService pool) {
    pool.execute(Rhythm::brief);
    Locks.sleep(5);
  }

  static void brief() {
    spin(MILLI);
  }

  static void work() {
    spin(3 * MILLI);
  }

  static void spin(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; ) {
      sink = end;
    }
  }

  static void rest() {
    LockSupport.parkNanos(7 * MILLI);
  }

  static void holdInTurn(Thread entering, Thread locking) {
    synchronized (GATE) {
      LockSupport.unpark(entering);
      Locks.sleep(6);
    }
    EXPLICIT.lock();
    try {
      LockSupport.unpark(locking);
      Locks.sleep(2);
    } finally {
      EXPLICIT.unlock();
    }
  }

  static void whenWoken(int account, Runnable wait) {
    LockSupport.park();
    time(account, wait);
  }

  static void enter() {
    synchronized (GATE) {
      sink = 1;
    }
  }

  static void lock() {
    EXPLICIT.lock();
    try {
      sink = 2;
    } finally {
      EXPLICIT.unlock();
    }
  }

  static void time(int account, Runnable part) {
    long start = System.nanoTime();
    part.run();
    SPENT.addAndGet(account, System.nanoTime() - start);
  }

  static double share(int part, int rest) {
    return 100.0 * SPENT.get(part) / (SPENT.get(part) + SPENT.get(rest));
  }

  static Thread repeat(String name, Runnable step) {
    return Locks.start(
        name,
        () -> {
          while (true) {
            step.run();
          }
        });
  }
}
