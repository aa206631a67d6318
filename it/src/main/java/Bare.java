import java.util.concurrent.locks.LockSupport;

/**
 * Calls a C library that has no unwind tables.
 *
 * <p>Truth: the thread "sorts" works in Bare.sorts > Bare.sort > Java_Bare_sort > qsort. The main
 * thread waits in Bare.main > Bare.block > Java_Bare_block > never_returns > syscall.
 *
 * <p>Usage: java Bare LIBRARY, where the library is built from bare.c. It runs until it is killed.
 */
public class Bare {
  static native void sort();

  static native void block();

  static void sorts() {
    while (true) {
      sort();
      LockSupport.parkNanos(1_000_000);
    }
  }

  public static void main(String[] args) {
    System.load(args[0]);
    new Thread(Bare::sorts, "sorts").start();
    block();
  }
}
