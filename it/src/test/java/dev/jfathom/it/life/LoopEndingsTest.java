package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A loop that cannot go on says why, and fails. */
class LoopEndingsTest {
  @Test
  void whenItsTargetDies() {
    try (Running target =
            Workload.start(Command.of("sh", "-c", "echo ready; while :; do :; done"));
        Running jfathom = Recordings.attach("auto", target.pid(), "--loop", "1h", "-f", "-")) {
      target.awaitWork(target.pid(), Recordings.SOME_WORK);
      target.handle().destroyForcibly();

      Result result = jfathom.finish();
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.stderr())
          .endsWith("process " + target.pid() + " has exited, which ends the loop\n");
      assertThat(result.stdout()).isNotEmpty();
    }
  }

  /** The target is idle and the period long, so no failed write reveals the closed pipe. */
  @Test
  void whenItsPipeIsClosed() {
    List<String> intoPipe = List.of("bash", "-c", "set -o pipefail; \"$@\" | true", "bash");
    try (Running target = Workload.start(Command.of("sh", "-c", "echo ready; read x"))) {
      Result result =
          Command.jfathomBehind(intoPipe, "--loop", "1h", "-o", "collapsed", target.pid()).run();

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.stderr()).contains("stopping, since the reader of the output has closed");
    }
  }
}
