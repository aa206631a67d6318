package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.time.Duration;
import java.util.List;

/** Starts recordings with a given engine, and reads their stacks. */
final class Recordings {
  /** Collapsed stacks every second, so that a test can wait until some have been recorded. */
  static final List<String> LIVE = List.of("--loop", "1s", "-f", "-");

  /** A few hundred intervals. */
  static final Duration SOME_WORK = Duration.ofMillis(300);

  private Recordings() {}

  static List<String> options(String engine) {
    return List.of("--engine", engine, "-i", "1ms", "-o", "collapsed");
  }

  /** Returns once it samples. The caller closes it. */
  static Running attach(String engine, long pid, Object... more) {
    Running jfathom = Command.jfathom(options(engine), List.of(more), pid).start();
    jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
    return jfathom;
  }

  /** Of a recording that ends by itself, and in good order. */
  static Collapsed stacksOf(Running jfathom) {
    return Collapsed.parse(finish(jfathom).stdout());
  }

  /** Waits for an orderly end. A loop whose target has exited ends with status 1. */
  static Result finish(Running jfathom) {
    Result result = jfathom.finish();
    assertThat(result.status())
        .as("%s", result)
        .isEqualTo(result.stderr().contains("which ends the loop") ? 1 : 0);
    assertThat(result.stderr()).doesNotContain("cut short by a failure");
    return result;
  }
}
