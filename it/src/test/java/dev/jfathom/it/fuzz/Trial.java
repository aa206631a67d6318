package dev.jfathom.it.fuzz;

import com.sun.management.ThreadMXBean;
import dev.jfathom.core.SetupException;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** What must hold for any input: a result or a refusal, within a bound on allocation. */
final class Trial {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Trial() {}

  /** Returns as {@link Parser#read} does, and false for a refusal. */
  static boolean run(Parser parser, byte[] input) throws IOException {
    long allocated = 0;
    // The first attempt also pays for the classes that it loads, and for instrumenting them.
    for (int attempt = 0; attempt < 2; attempt++) {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      boolean found = readOrRefuse(parser, input);
      allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
      if (allocated <= parser.maxAllocation()) {
        return found;
      }
    }
    throw new AssertionError("%,d bytes were allocated".formatted(allocated));
  }

  private static boolean readOrRefuse(Parser parser, byte[] input) throws IOException {
    try {
      return parser.read(input);
    } catch (SetupException refusal) {
      // The inputs are small, so a full heap is a bug even where it is caught.
      if (refusal.getMessage().lines().count() != 1
          || refusal.getMessage().contains("fit in memory")) {
        throw new AssertionError("the refusal is not one line, or is for lack of memory", refusal);
      }
      return false;
    }
  }
}
