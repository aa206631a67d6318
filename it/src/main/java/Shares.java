import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;

/**
 * Three callers share {@link Split}'s kernel, in a ratio that is given.
 *
 * <p>Truth: the samples under Parse.run, Check.run and Store.run are in that ratio.
 *
 * <p>Usage: {@code java Shares CPU_SECONDS}. It runs for that long for each line of input, such as
 * {@code 60 30 10}, and then prints "done" and the first number.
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

  static final Split.Caller[] CALLERS = {new Parse(), new Check(), new Store()};
  static volatile long sink = 1;

  public static void main(String[] args) {
    long nanos = (long) (Double.parseDouble(args[0]) * 1e9);
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    Scanner in = new Scanner(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready");
    while (in.hasNextInt()) {
      int[] shares = {in.nextInt(), in.nextInt(), in.nextInt()};
      // By CPU time, so that a busy machine gives as many samples as an idle one.
      long end = clock.getCurrentThreadCpuTime() + nanos;
      while (clock.getCurrentThreadCpuTime() < end) rounds(shares);
      System.out.println("done " + shares[0]);
    }
  }

  static void rounds(int[] shares) {
    for (int round = 0; round < 256; round++) {
      int unit = 8 + (int) (sink & 15);
      for (int i = 0; i < CALLERS.length; i++) sink = CALLERS[i].run(sink, shares[i] * unit);
    }
  }
}
