import java.util.concurrent.CountDownLatch;

/**
 * Threads that wait for the initialisation of classes for the whole run, and threads that have the
 * same stack but different locks.
 *
 * <pre>
 * hen, egg        a deadlock: each initialises its own class, and needs the other's
 * locker, loader  a deadlock: locker holds Door and needs Room, whose initialiser wants Door
 * sleeper         sleeps in the initialiser of Slow
 * patient         needs Slow, and is in no deadlock
 * array           in wait() on an int[] of its own, from the initialiser of Odd
 * own-1 to 4      each sleeps while it holds a Key of its own
 * wanting         wants the Key of own-4
 * spinner         computes in hot code that holds Spun, which has a monitor that nobody wants
 * </pre>
 *
 * <p>Usage: java Initializers
 */
@SuppressWarnings({"ClassInitializationDeadlock", "StaticGuardedByInstance"}) // that is the point
public class Initializers {
  static final CountDownLatch HEN_AND_EGG = new CountDownLatch(2);
  static final CountDownLatch DOOR_AND_ROOM = new CountDownLatch(2);
  static final Door DOOR = new Door();

  static final class Door {}

  static final class Key {}

  static final class Spun {}

  static final class Hen {
    static {
      Locks.meet(HEN_AND_EGG);
      Egg.use();
    }

    static void use() {}
  }

  static final class Egg {
    static {
      Locks.meet(HEN_AND_EGG);
      Hen.use();
    }

    static void use() {}
  }

  static final class Room {
    static {
      Locks.meet(DOOR_AND_ROOM);
      Locks.enter(DOOR);
    }

    static void use() {}
  }

  static final class Slow {
    static {
      Locks.sleep(Integer.MAX_VALUE);
    }

    static void use() {}
  }

  static final class Odd {
    static {
      Locks.await(new int[0]);
    }

    static void use() {}
  }

  public static void main(String[] args) throws Exception {
    // Lambdas, since a method reference would initialise its class in a frame that jstack hides.
    Locks.start("hen", () -> Hen.use());
    Locks.start("egg", () -> Egg.use());
    Locks.start("locker", () -> Locks.cross(DOOR, DOOR_AND_ROOM, () -> Room.use()));
    Locks.awaitState(Thread.State.BLOCKED, Locks.start("loader", () -> Room.use()));
    Locks.awaitState(Thread.State.TIMED_WAITING, Locks.start("sleeper", () -> Slow.use()));
    Locks.start("patient", () -> Slow.use());
    Locks.awaitState(Thread.State.WAITING, Locks.start("array", () -> Odd.use()));

    Key[] keys = {new Key(), new Key(), new Key(), new Key()};
    for (int i = 0; i < keys.length; i++) {
      Key key = keys[i];
      Locks.awaitState(
          Thread.State.TIMED_WAITING, Locks.start("own-" + (i + 1), () -> Locks.ring(key)));
    }
    Locks.awaitState(Thread.State.BLOCKED, Locks.start("wanting", () -> Locks.enter(keys[3])));
    Locks.start("spinner", () -> spin(new Spun()));
    while (Locks.sink == 1) {
      Locks.sleep(1);
    }
    System.gc();
    System.out.println("ready");
    Locks.sleep(Integer.MAX_VALUE);
  }

  @SuppressWarnings("WaitNotInLoop") // the wait only makes the VM give the object a monitor
  static void spin(Object monitor) {
    synchronized (monitor) {
      try {
        monitor.wait(1);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      for (long x = 2; x != 0; Locks.sink = x) {
        x ^= x << 13;
        x ^= x >>> 7;
        x ^= x << 17;
      }
    }
  }
}
