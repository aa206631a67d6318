import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Three callers share {@link Split}'s kernel, in a ratio that is given.
 *
 * <p>Truth: the samples under Parse.run, Check.run and Store.run are as PARSE to CHECK to STORE.
 *
 * <p>Usage: {@code java Shares CPU_SECONDS PARSE CHECK STORE}
 */
public class Shares {
  static final class Parse implements Split.Caller {
    @Override
    public long run(long x, int steps) {
      return Split.kernel(x, steps);
    }
  }

  static final class Check implements Split.Caller {
    @Override
    public long run(long x, int steps) {
      return Split.kernel(x, steps);
    }
  }

  static final class Store implements Split.Caller {
    @Override
    public long run(long x, int steps) {
      return Split.kernel(x, steps);
    }
  }

  static volatile long sink = 1;

  public static void main(String[] args) {
    Split.Caller[] callers = {new Parse(), new Check(), new Store()};
    int[] shares = new int[callers.length];
    for (int i = 0; i < shares.length; i++) shares[i] = Integer.parseInt(args[1 + i]);
    // By CPU time, so that a busy machine gives as many samples as an idle one.
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long end = clock.getCurrentThreadCpuTime() + (long) (Double.parseDouble(args[0]) * 1e9);
    while (clock.getCurrentThreadCpuTime() < end) {
      for (int round = 0; round < 256; round++) {
        int unit = 8 + (int) (sink & 15);
        for (int i = 0; i < callers.length; i++) sink = callers[i].run(sink, shares[i] * unit);
      }
    }
  }
}
