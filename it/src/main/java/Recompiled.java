import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/**
 * Has two methods of one shape compiled in turn and their code thrown away, over and over, so that
 * the code of each comes to lie where that of the other was. No class is unloaded.
 *
 * <p>Truth: Recompiled.left runs only under Recompiled.callLeft, and Recompiled.right only under
 * Recompiled.callRight.
 *
 * <p>Usage: java Recompiled SECONDS, with flags that have C2 compile the two methods early and not
 * their callers, and that have the code cache swept often (see ReplacedCodeTest).
 */
public class Recompiled {
  static final MethodHandle[] STEPS = {
    MethodHandles.constant(long.class, 1L), MethodHandles.constant(long.class, 2L)
  };

  /** The compiled code of both methods depends on this call site's target. */
  static final MutableCallSite SITE = new MutableCallSite(STEPS[0]);

  static final MethodHandle STEP = SITE.dynamicInvoker();

  static volatile long sink;

  static long left(long x) throws Throwable {
    long step = (long) STEP.invokeExact();
    for (int i = 0; i < 500; i++) {
      x = x * x + step;
    }
    return x;
  }

  static long right(long x) throws Throwable {
    long step = (long) STEP.invokeExact();
    for (int i = 0; i < 500; i++) {
      x = x * x + step;
    }
    return x;
  }

  static void callLeft() throws Throwable {
    for (int i = 0; i < 10_000; i++) {
      sink = left(i);
    }
  }

  static void callRight() throws Throwable {
    for (int i = 0; i < 10_000; i++) {
      sink = right(i);
    }
  }

  public static void main(String[] args) throws Throwable {
    System.out.println("ready");
    long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    for (int round = 1; System.nanoTime() - end < 0; round++) {
      if (Integer.bitCount(round) % 2 == 0) callLeft();
      else callRight();
      SITE.setTarget(STEPS[round % 2]);
      System.gc();
    }
  }
}
