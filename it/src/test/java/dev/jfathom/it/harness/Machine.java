package dev.jfathom.it.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** What a test may ask of the machine that it runs on. */
public final class Machine {
  public static final boolean IS_CI = "true".equals(System.getenv("CI"));
  public static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

  private Machine() {}

  /** Skips the test where something is lacking, except in CI, where that is a failure. */
  public static void require(boolean present, String what) {
    if (IS_CI) {
      assertTrue(present, "CI needs " + what);
    } else {
      assumeTrue(present, "needs " + what);
    }
  }

  public static void requireProgram(String name) {
    require(Command.of("sh", "-c", "command -v \"$0\"", name).run().status() == 0, name);
  }
}
