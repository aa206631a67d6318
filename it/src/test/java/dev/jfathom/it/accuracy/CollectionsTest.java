package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.runtime.CodeReuse;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.inspect.Inspector;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.unwind.Unwinding;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A collection between a sample and its walk may free code, but not all code. */
class CollectionsTest {
  /**
   * The stack has compiled and interpreted frames, none of which has been read before. This JDK
   * says that classes can be redefined even where there is no agent.
   */
  @ParameterizedTest
  @CsvSource({"true, ROOT", "false, STALE_CODE"})
  void onlyCodeThatWasSeenBeforeItIsBelieved(boolean seen, StopReason expected) {
    Jdk jdk = Jdk.of(25);
    List<String> flags = Command.words(NativeWrappersTest.COMPILED, "-Xnoclassgc");
    try (Running target = Workload.start(jdk, flags, "WrappedWaits")) {
      target.await("every thread to wait", () -> Proc.threadStates(target.pid()).matches("S+"));
      Unwinding unwinding = Unwindings.of(target.pid(), new FrameTable(), false);
      assertThat(unwinding.openRuntime()).isTrue();
      CodeReuse reuse = unwinding.runtime().orElseThrow().codeReuse();
      reuse.start();
      if (seen) {
        reuse.refresh();
      }
      StackSnapshot sample = sampleOf(target.pid(), "parking");

      Command.of(jdk.home().resolve("bin/jcmd"), target.pid(), "GC.run").run().succeeded();
      unwinding.targetAdvanced();

      assertThat(unwinding.walk(sample).stopReason()).isEqualTo(expected);
    }
  }

  private static StackSnapshot sampleOf(int pid, String name) {
    try (LiveProcess process = new LiveProcess(pid)) {
      Inspector inspector = new Inspector(process);
      OsThread thread =
          inspector.threads().stream()
              .filter(t -> t.kernelName().equals(name))
              .findAny()
              .orElseThrow();
      return inspector.copy(thread).snapshot();
    }
  }
}
