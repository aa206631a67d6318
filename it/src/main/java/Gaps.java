import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/**
 * Measures the time that is taken from a thread: it reads the clock in a tight loop at the bottom
 * of a recursion, and every long step between two readings is time in which it did not run.
 *
 * <p>For each line of input, a number of milliseconds, it spins that long and prints the
 * nanoseconds that it spent on a CPU and the nanoseconds of those that were taken from it.
 *
 * <p>Usage: {@code java Gaps DEPTH}
 */
public class Gaps {
  /**
   * A turn of the loop takes some tens of nanoseconds, and the cheapest interrupt more than this.
   */
  static final long SHORTEST_GAP = 500;

  /** A longer gap is the scheduler running something else, and is not time on a CPU. */
  static final long LONGEST_GAP = 500_000;

  static final int WARM_UP_DESCENTS = 20_000;

  static long onCpu;
  static long taken;

  static void descend(int frames, long nanos) {
    if (frames > 1) {
      descend(frames - 1, nanos);
    } else {
      spin(nanos);
    }
  }

  static void spin(long nanos) {
    onCpu = 0;
    taken = 0;
    long start = System.nanoTime();
    for (long before = start, now = start; now - start < nanos; before = now) {
      now = System.nanoTime();
      long step = now - before;
      if (step < LONGEST_GAP) {
        onCpu += step;
        taken += step > SHORTEST_GAP ? step : 0;
      }
    }
  }

  public static void main(String[] args) throws IOException {
    int depth = Integer.parseInt(args[0]);
    for (int i = 0; i < WARM_UP_DESCENTS; i++) {
      descend(depth, 20_000);
    }
    System.out.println("ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String millis = input.readLine(); millis != null; millis = input.readLine()) {
      descend(depth, Long.parseLong(millis) * 1_000_000);
      System.out.println(onCpu + " " + taken);
    }
  }
}
