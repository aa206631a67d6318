/**
 * Two threads that sleep for the whole run in synchronized native methods, which they have called
 * often enough for the VM to compile their wrappers.
 *
 * <pre>
 * object  in onObject, holds a Naps.Special, and is passed a Naps that it does not hold
 * class   in onClass, holds Naps.class
 * </pre>
 *
 * <p>Usage: java -Xbatch Naps LIBRARY
 */
public class Naps {
  static final class Special extends Naps {}

  synchronized native void onObject(Naps other, boolean stay);

  static synchronized native void onClass(boolean stay);

  static void napOnObject(Naps own, Naps other) {
    for (int i = 1; i <= Locks.WARM_UP_CALLS; i++) own.onObject(other, false);
    own.onObject(other, true);
  }

  static void napOnClass() {
    for (int i = 1; i <= Locks.WARM_UP_CALLS; i++) onClass(false);
    onClass(true);
  }

  public static void main(String[] args) {
    System.load(args[0]);
    Locks.start("object", () -> napOnObject(new Special(), new Naps()));
    Locks.start("class", Naps::napOnClass);
    System.out.println("ready");
    Locks.sleep(Integer.MAX_VALUE);
  }
}
