/**
 * A batch job of fixed work in three steps, for comparing two recordings.
 *
 * <p>Truth: "2 2 2" takes twice as long as "1 1 1", with the same shares. "1 0.2 1" is faster than
 * "1 1 1", and no step of it is slower, although the shares of parse and store are greater.
 *
 * <p>Usage: {@code java Job PARSE RENDER STORE}, each a factor on that step's work.
 */
public class Job {
  static volatile long sink;

  static void work(double factor) {
    long x = sink | 1;
    for (long i = (long) (factor * 5e8); i > 0; i--) {
      x ^= x << 13;
      x ^= x >>> 7;
      x ^= x << 17;
    }
    sink = x;
  }

  static void parse(double factor) {
    work(factor);
  }

  static void render(double factor) {
    work(factor);
  }

  static void store(double factor) {
    work(factor);
  }

  public static void main(String[] args) {
    parse(Double.parseDouble(args[0]));
    render(Double.parseDouble(args[1]));
    store(Double.parseDouble(args[2]));
  }
}
