import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Takes five fixed walks through Chain's graph, over and over. Together they use every edge, which
 * random walks do only in millions of instructions.
 *
 * <p>Truth: keep only the frames of class Chain. After "ready", each stack of the main thread is
 * the beginning of one of these, with or without step on top of one of a to h.
 *
 * <pre>
 *   a > b > d > fail                       caught by tour
 *   a > c > f > fail                       through reflection, caught by c and then by tour
 *   a > b > lambda$static$0 > e > f > fail caught by e
 *   a > b > d > g > a > c > e > g > h      through a method handle
 *   a > c > f > h
 * </pre>
 *
 * <p>Usage: {@code java ChainTour WARM_UP_TOURS}. It prints the main thread's id, and runs until it
 * is killed.
 */
public class ChainTour {
  /** What a call of step has to return for its caller to take a branch. */
  enum Draw {
    FAIL(0, 0),
    FIRST(1, 31),
    SECOND(48, 63);

    final int least;
    final int greatest;

    Draw(int least, int greatest) {
      this.least = least;
      this.greatest = greatest;
    }
  }

  static long seedFor(Draw... draws) {
    for (long seed = 1; ; seed++) {
      Chain.state = seed;
      if (comeNext(draws)) return seed;
    }
  }

  static boolean comeNext(Draw[] draws) {
    for (Draw draw : draws) {
      int number = Chain.step();
      if (number < draw.least || number > draw.greatest) return false;
    }
    return true;
  }

  static void tour(long[] seeds) {
    for (long seed : seeds) {
      Chain.state = seed;
      try {
        Chain.a(1);
      } catch (Chain.Failure e) {
        // The walk ends here; start the next.
      }
    }
  }

  public static void main(String[] args) throws IOException {
    Draw fail = Draw.FAIL, first = Draw.FIRST, second = Draw.SECOND;
    long[] seeds = {
      seedFor(first, first, fail),
      seedFor(second, second, fail),
      seedFor(first, second, first, fail),
      seedFor(first, first, first, first, second, first, second),
      seedFor(second, second, first),
    };
    System.out.println(Files.readSymbolicLink(Paths.get("/proc/thread-self")).getFileName());
    for (int i = Integer.parseInt(args[0]); i > 0; i--) tour(seeds);
    System.out.println("ready");
    while (true) tour(seeds);
  }
}
