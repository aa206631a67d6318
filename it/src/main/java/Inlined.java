/**
 * The safepoint-bias trap: a hot leaf that C2 inlines through three levels into a counted loop,
 * followed by a cheap call that is not inlined.
 *
 * <p>Truth: more than 95% of the main thread's time is in loop > level1 > level2 > level3 > leaf,
 * and less than 1% is in cheap. A biased profiler blames loop or cheap and never shows leaf.
 *
 * <p>Usage: {@code java Inlined SECONDS [wait]}. With "wait", it first reads a byte of input.
 */
public class Inlined {
  static volatile long sink = 1;
  static int selector;

  static long leaf(long x) {
    x ^= x << 13;
    x ^= x >>> 7;
    x ^= x << 17;
    x ^= x << 13;
    x ^= x >>> 7;
    x ^= x << 17;
    x ^= x << 13;
    x ^= x >>> 7;
    x ^= x << 17;
    x ^= x << 13;
    x ^= x >>> 7;
    x ^= x << 17;
    return x;
  }

  static long level3(long x) {
    return leaf(x);
  }

  static long level2(long x) {
    return level3(x);
  }

  static long level1(long x) {
    return level2(x);
  }

  /** The cases are never taken: they make the method too long to inline. */
  static long cheap(long x) {
    switch (selector) {
      case 10:
      case 20:
      case 30:
      case 40:
      case 50:
      case 60:
      case 70:
      case 80:
      case 90:
      case 110:
      case 120:
      case 130:
      case 140:
      case 150:
      case 160:
      case 170:
      case 180:
      case 190:
      case 210:
      case 220:
      case 230:
      case 240:
      case 250:
      case 260:
      case 270:
      case 280:
      case 290:
      case 310:
      case 320:
      case 330:
      case 340:
      case 350:
      case 360:
      case 370:
      case 380:
      case 390:
      case 410:
      case 420:
      case 430:
      case 440:
      case 450:
      case 460:
      case 470:
      case 480:
      case 490:
        return 1;
      default:
        return x;
    }
  }

  static long loop(long x) {
    for (int i = 0; i < 500; i++) x = level1(x);
    return cheap(x);
  }

  static long batch(long x) {
    for (int i = 0; i < 16; i++) x = loop(x);
    return x;
  }

  static long runFor(double seconds) {
    long end = System.nanoTime() + (long) (seconds * 1e9), batches = 0;
    for (; System.nanoTime() - end < 0; batches++) sink = batch(sink);
    return batches;
  }

  public static void main(String[] args) throws java.io.IOException {
    double seconds = Double.parseDouble(args[0]);
    if (args.length > 1) {
      System.out.println("waiting");
      System.in.read();
    }
    runFor(1);
    System.out.println("ready");
    System.out.println("batches " + runFor(seconds));
  }
}
