package dev.jfathom.it.guest;

import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.Result;
import org.junit.jupiter.api.Test;

/**
 * jfathom on aarch64, in few enough runs for CI. Surefire leaves classes with such names to
 * scripts/test-guest. No check here depends on how fast the emulator is.
 */
class BasicsInGuest {
  @Test
  void itSamplesDumpsAndWalksItself() {
    run("self", "waits:25", "smoke:25");
  }

  /** See {@link Aarch64Checks}. */
  static void run(String... checks) {
    Result result = Guest.runMain(Aarch64Checks.class.getName(), (Object[]) checks);
    System.out.print(result.stdout());
    result.succeeded();
  }
}
