package dev.jfathom.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.benchmark.Truths;
import dev.jfathom.it.harness.Arm32Programs;
import dev.jfathom.it.harness.Arm32Programs.Build;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Shapes;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs in the guest, where a 64-bit jfathom reads live arm32 processes. */
public final class Arm32Checks {
  /** Where the JVM's core is left for the host. */
  static final Path KEPT_CORE = Project.BUILD.resolve("arm32/jvm-core");

  private static final String UNSUPPORTED =
      "[incomplete: running Java code is unsupported on this CPU]";
  private static final double COMPLETE = 0.99;

  private Arm32Checks() {}

  /** With no argument it checks the native programs, and with its root folder the JVM. */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      for (Build build : Build.values()) {
        checkShapes(build);
      }
    } else {
      checkJvm(Path.of(args[0]));
    }
    System.exit(0);
  }

  static void assertJavaStacks(String dump) {
    assertThat(dump)
        .containsSubsequence("\"sleeper\"", "at Waits.sleep(Waits.java:", "Thread.run")
        .containsSubsequence("\"parker\"", "at Waits.park(Waits.java:", "Thread.run")
        .containsSubsequence("\"blocked\"", "at Waits.block(Waits.java:", "Thread.run")
        .containsSubsequence("\"reader\"", "at Waits.read(Waits.java:", "Thread.run");
  }

  private static void checkShapes(Build build) throws IOException {
    // The program runs under a shell, since this JVM cannot suspend the first thread of its own
    // child.
    Command command = Command.of("nice", "sh", "-c", "\"$0\"; true", build.install());
    try (Running shell = Workload.start(command)) {
      long pid = shell.child().pid();
      assertThat(InThisJvm.run("dump", pid))
          .containsSubsequence(List.of(Shapes.SLEEPER.split(" ")).reversed())
          .containsSubsequence(List.of(Shapes.SORTER.split(" ")).reversed())
          .doesNotContain("[incomplete", "[guessed");
      for (String engine : List.of("perf", "stop")) {
        Collapsed all = InThisJvm.recordFor(10, pid, "--engine", engine, "-i", "10ms");
        Collapsed marked = all.where(Truths::isMarked);
        System.out.printf("%s, %s: %d of %d marked%n", build, engine, marked.total(), all.total());
        assertThat(all.total()).isPositive();
        assertThat(1 - all.share(Truths::isMarked)).as("%s", marked).isGreaterThan(COMPLETE);
        assertThat(all.where(s -> !Truths.isMarked(s) && !Shapes.isOnTour(s.frames())).stacks())
            .isEmpty();
      }
    }
  }

  private static void checkJvm(Path root) throws IOException {
    Path folder = Files.createTempDirectory("waits");
    try (Running waits = Arm32Programs.startWaits(root, folder)) {
      String dump = InThisJvm.run("dump", waits.pid());
      assertJavaStacks(dump);
      assertThat(dump).containsSubsequence("\"reader\"", "[gap]", "at Waits.read(");

      Collapsed all = InThisJvm.recordFor(10, waits.pid(), "-e", "wall", "-i", "200ms");
      Collapsed spinner = all.where(stack -> stack.root().startsWith("[spinner "));
      assertThat(all.under("Waits.park").total()).isPositive();
      assertThat(spinner.shareUnder(UNSUPPORTED)).as("%s", spinner).isGreaterThan(0.9);

      Path core = Cores.byKernel(waits, folder);
      Command.of("dd", "bs=4M", "if=" + core, "of=" + KEPT_CORE).run().succeeded();
      Files.delete(core);
    }
  }
}
