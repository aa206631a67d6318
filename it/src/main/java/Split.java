/**
 * Three callers share one hot method, {@code kernel}.
 *
 * <p>Truth: of the samples in Split.kernel, 60% are under Sixty.run, 30% under Thirty.run and 10%
 * under Ten.run. The callers are not inlined (their call site is megamorphic), nor is that method
 * (it is longer than C2's 325-byte limit). The size of a round varies, so that no sampling period
 * can lock on to it.
 *
 * <p>Usage: {@code java Split SECONDS}
 */
public class Split {
  interface Caller {
    long run(long x, int unit);
  }

  static final class Sixty implements Caller {
    @Override
    public long run(long x, int unit) {
      return kernel(x, 6 * unit);
    }
  }

  static final class Thirty implements Caller {
    @Override
    public long run(long x, int unit) {
      return kernel(x, 3 * unit);
    }
  }

  static final class Ten implements Caller {
    @Override
    public long run(long x, int unit) {
      return kernel(x, unit);
    }
  }

  static final Caller[] CALLERS = {new Sixty(), new Thirty(), new Ten()};
  static volatile long sink = 1;

  static long kernel(long x, int steps) {
    for (int i = 0; i < steps; i++) {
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
    }
    return x;
  }

  static long round(long x) {
    int unit = 64 + (int) (x & 127);
    for (Caller caller : CALLERS) x = caller.run(x, unit);
    return x;
  }

  static long runFor(double seconds) {
    long end = System.nanoTime() + (long) (seconds * 1e9), rounds = 0;
    for (; System.nanoTime() - end < 0; rounds++) sink = round(sink);
    return rounds;
  }

  public static void main(String[] args) {
    double seconds = Double.parseDouble(args[0]);
    runFor(1);
    System.out.println("ready");
    System.out.println("rounds " + runFor(seconds));
  }
}
