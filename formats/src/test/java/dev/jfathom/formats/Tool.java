package dev.jfathom.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;

/** Runs another project's program on our output. */
public final class Tool {
  private Tool() {}

  /** Skips the test if the program is not on the PATH, except in CI. */
  public static void require(String program) throws IOException, InterruptedException {
    Process search = new ProcessBuilder("sh", "-c", "command -v \"$0\"", program).start();
    assumeTrue(
        search.waitFor() == 0 || "true".equals(System.getenv("CI")),
        "needs " + program + " on the PATH");
  }

  /** What it printed on both streams. It must succeed. */
  public static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
