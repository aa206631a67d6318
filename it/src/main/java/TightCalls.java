import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Scanner;

/**
 * Calls a native function in a loop.
 *
 * <p>Truth: it prints how often it has called JVM_TotalMemory.
 *
 * <p>Usage: {@code java TightCalls STEPS}, with so many multiplications between two calls. For each
 * line of input it calls that many thousand times, and prints "done", the calls and the elapsed
 * nanoseconds.
 */
public class TightCalls {
  static long sink = 1;

  public static void main(String[] args) {
    int steps = Integer.parseInt(args[0]);
    for (int i = 0; i < 100; i++) call(1000, steps);
    Scanner in = new Scanner(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    System.out.println("ready");
    while (in.hasNext()) {
      long thousands = Long.parseLong(in.next());
      long start = System.nanoTime();
      for (long i = 0; i < thousands; i++) call(1000, steps);
      System.out.println("done " + 1000 * thousands + " " + (System.nanoTime() - start));
    }
  }

  static void call(int times, int steps) {
    long value = sink;
    for (int i = 0; i < times; i++) {
      value += Runtime.getRuntime().totalMemory();
      for (int step = 0; step < steps; step++) value = value * value + step;
    }
    sink = value;
  }
}
