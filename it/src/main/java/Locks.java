import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that hold and wait for locks for the whole run. Each lock has a class of its own.
 *
 * <pre>
 * left, right      a deadlock of monitors: each holds its own and wants the other's
 * sync, explicit   a deadlock of the monitor Mixed and a ReentrantLock
 * victim           wants Left, and is in no deadlock itself
 * nested           sleeps in hot code that holds Locks.class, Outer and Inner
 * waiter           in wait() on Bell
 * rung             was notified in wait() on Gong, which ringer holds
 * busy             computes in hot code that holds Busy, which queued wants
 * </pre>
 *
 * One more thread has a name with quotes, a newline and an escape. All objects have been through
 * collections before "ready" is printed.
 *
 * <p>Usage: java Locks
 */
@SuppressWarnings("StaticGuardedByInstance") // the monitors guard nothing
public class Locks {
  static final class Left {}

  static final class Right {}

  static final class Mixed {}

  static final class Outer {}

  static final class Inner {}

  static final class Bell {}

  static final class Gong {}

  static final class Busy {}

  static final String ODD_NAME = "a \"b\"\n\u001b[31m\ud83d\ude00";
  static final int WARM_UP_CALLS = 30_000;
  static final Inner INNER = new Inner();
  static volatile Object escaped;
  static volatile long sink = 1;

  public static void main(String[] args) throws Exception {
    Object left = scattered(new Left());
    Object right = scattered(new Right());
    Object mixed = scattered(new Mixed());
    ReentrantLock lock = new ReentrantLock();
    CountDownLatch allHoldOne = new CountDownLatch(4);
    Thread[] blocked = {
      start("left", () -> cross(left, allHoldOne, () -> enter(right))),
      start("right", () -> cross(right, allHoldOne, () -> enter(left))),
      start("explicit", () -> crossExplicitly(lock, allHoldOne, mixed)),
    };
    awaitState(Thread.State.WAITING, start("sync", () -> cross(mixed, allHoldOne, lock::lock)));
    awaitState(Thread.State.BLOCKED, blocked);
    awaitState(Thread.State.BLOCKED, start("victim", () -> enter(left)));
    awaitState(Thread.State.WAITING, start("waiter", () -> await(scattered(new Bell()))));

    Object gong = scattered(new Gong());
    Thread rung = start("rung", () -> await(gong));
    awaitState(Thread.State.WAITING, rung);
    awaitState(Thread.State.TIMED_WAITING, start("ringer", () -> ring(gong)));
    awaitState(Thread.State.BLOCKED, rung);

    awaitState(Thread.State.TIMED_WAITING, start("nested", Locks::warmUpAndSleep));
    Object busy = scattered(new Busy());
    start("busy", () -> compute(busy));
    while (sink == 1) {
      sleep(1);
    }
    awaitState(Thread.State.BLOCKED, start("queued", () -> enter(busy)));
    awaitState(Thread.State.TIMED_WAITING, start(ODD_NAME, () -> sleep(Integer.MAX_VALUE)));
    System.gc();
    for (int i = 0; i < 1500; i++) {
      // Overwrites the places that the objects have left.
      escaped = new byte[10_000];
    }
    System.out.println("ready");
    sleep(Integer.MAX_VALUE);
  }

  static void cross(Object own, CountDownLatch allHoldOne, Runnable takeOther) {
    synchronized (own) {
      meet(allHoldOne);
      takeOther.run();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // it is never let go
  static void crossExplicitly(ReentrantLock own, CountDownLatch allHoldOne, Object other) {
    own.lock();
    meet(allHoldOne);
    enter(other);
  }

  static void meet(CountDownLatch latch) {
    latch.countDown();
    while (latch.getCount() > 0) {
      sleep(1);
    }
  }

  static void enter(Object monitor) {
    synchronized (monitor) {
      escaped = monitor;
    }
  }

  static void await(Object monitor) {
    synchronized (monitor) {
      try {
        while (sink != 0) {
          monitor.wait();
        }
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }

  static void ring(Object monitor) {
    synchronized (monitor) {
      monitor.notifyAll();
      sleep(Integer.MAX_VALUE);
    }
  }

  /** The last call differs in an argument alone, so the compiled code stays. */
  static void warmUpAndSleep() {
    Object outer = scattered(new Outer());
    for (int i = 1; i <= WARM_UP_CALLS; i++) {
      holdClass(outer, (i / WARM_UP_CALLS) * Long.MAX_VALUE / 2);
    }
  }

  static synchronized void holdClass(Object outer, long nanos) {
    holdBoth(outer, nanos);
  }

  static void holdBoth(Object outer, long nanos) {
    synchronized (outer) {
      synchronized (INNER) {
        pause(nanos);
      }
    }
  }

  /** Meant to be kept from compilation, so that its callers see no rare branch. */
  static void pause(long nanos) {
    LockSupport.parkNanos(nanos);
  }

  static void compute(Object monitor) {
    synchronized (monitor) {
      for (long x = 2; x != 0; sink = x) {
        x ^= x << 13;
        x ^= x >>> 7;
        x ^= x << 17;
      }
    }
  }

  /** Garbage before the object makes a collector move it. */
  static <T> T scattered(T object) {
    escaped = new byte[10_000];
    escaped = object;
    return object;
  }

  static Thread start(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void awaitState(Thread.State state, Thread... threads) {
    for (Thread thread : threads) {
      // A thread passes through BLOCKED and WAITING while classes load, so it is asked twice.
      for (int seen = 0; seen < 2; sleep(5)) {
        seen = thread.getState() == state ? seen + 1 : 0;
      }
    }
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
