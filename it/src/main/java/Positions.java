/**
 * Spins on a known line, in a method that compilers inline.
 *
 * <p>Truth: after "ready" the main thread is in main > inner > spin > mix, at the lines that are
 * marked below. The method spin is entered once, so only on-stack replacement can compile it.
 *
 * <p>Usage: java Positions SECONDS
 */
public class Positions {
  static final int[] TABLE = {1, 2, 3, 4, 5, 6, 0};
  static volatile long sink;

  static int mix(int x) {
    return TABLE[TABLE[TABLE[TABLE[TABLE[x]]]]]; // mix
  }

  static void spin(long end) {
    int y = 3;
    for (long i = 0; (i & 0xffff) != 0 || System.nanoTime() - end < 0; i++) {
      y = mix(y); // spin
    }
    sink = y;
  }

  static void inner(long end) {
    System.out.println("ready");
    spin(end); // inner
  }

  public static void main(String[] args) {
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    inner(end); // main
  }
}
