package dev.jfathom.it.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jfathom.recorder.perf.Copiers;
import java.util.List;
import java.util.Optional;

/** What a test may ask of the machine that it runs on. */
public final class Machine {
  public static final boolean IS_CI = "true".equals(System.getenv("CI"));
  public static final boolean IS_ROOT = "root".equals(System.getProperty("user.name"));

  public static final int NOBODY = 65534;

  private Machine() {}

  /** Skips the test where something is lacking, except in CI, where that is a failure. */
  public static void require(boolean present, String what) {
    if (IS_CI) {
      assertTrue(present, "CI needs " + what);
    } else {
      assumeTrue(present, "needs " + what);
    }
  }

  public static boolean hasBpf() {
    return Copiers.tryOnce().isEmpty();
  }

  public static void requireBpf() {
    Optional<String> obstacle = Copiers.tryOnce();
    require(obstacle.isEmpty(), "BPF: " + obstacle.orElse(""));
  }

  public static void requireProgram(String name) {
    require(Command.of("sh", "-c", "command -v \"$0\"", name).run().status() == 0, name);
  }

  /**
   * A wrapper that runs a command as another user. The kernel counts locked memory by user, so
   * tests that run at once take different ones.
   */
  public static List<String> asUser(int id) {
    require(IS_ROOT, "root");
    requireProgram("setpriv");
    List<String> wrapper = List.of("setpriv", "--reuid=" + id, "--regid=" + id, "--clear-groups");
    require(
        Command.of(wrapper, "test", "-x", Jdk.current().java()).run().status() == 0,
        "a JDK that every user can read");
    return wrapper;
  }
}
