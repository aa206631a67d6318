import java.util.concurrent.locks.LockSupport;

/**
 * A JVM that no tool can attach to.
 *
 * <p>With "safepoint", the thread "culprit" runs counted loops for hours, which have no safepoint
 * once C2 has compiled them (with -Xbatch and -XX:+UseSerialGC), and "main" asks for a collection.
 * Meanwhile "bystander" holds the monitor Held in compiled code.
 *
 * <p>With "collecting", "main" does nothing but collect a heap that takes long to collect.
 *
 * <p>Usage: java Hangs (safepoint | collecting)
 */
@SuppressWarnings("StaticGuardedByInstance") // the monitor guards nothing
public class Hangs {
  static final class Held {}

  static final long LAPS_UNTIL_COMPILED = 2_000_000;
  static volatile long laps;
  static volatile int sink;
  static volatile boolean inLongRun;
  static volatile Object[] kept;

  public static void main(String[] args) throws InterruptedException {
    Object held = new Held();
    kept = new Object[] {held};
    Locks.start("bystander", () -> standBy(held));
    boolean collecting = args[0].equals("collecting");
    for (int i = 0; collecting && i < 1_000_000; i++) {
      kept = new Object[] {kept};
    }
    while (laps < LAPS_UNTIL_COMPILED) {
      Thread.sleep(1);
    }
    System.out.println("ready");
    if (!collecting) {
      Locks.start("culprit", Hangs::warmUpAndRun);
    }
    while (true) {
      if (collecting || inLongRun) {
        System.gc();
      }
      LockSupport.parkNanos(1);
    }
  }

  static void standBy(Object held) {
    synchronized (held) {
      for (long lap = 1; lap > 0; lap++) {
        laps = lap;
      }
    }
  }

  static void warmUpAndRun() {
    for (int i = 0; i < 20_000; i++) {
      sink = spin(20 + i % 7);
    }
    inLongRun = true;
    sink = spin(1 << 30);
  }

  static int spin(int limit) {
    int x = 1;
    for (int i = 0; i < limit; i++) {
      for (int j = 0; j < limit; j++) {
        x = x * 31 + (x >>> 3);
      }
    }
    return x;
  }
}
