package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static dev.jfathom.it.accuracy.Profiled.assertShare;
import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.unwind.Unwinding;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The profile's shares match those that the workloads report. */
class KnownSharesTest {
  private static final Pattern PRINTED_SHARE = Pattern.compile("(\\w+) ([\\d.]+)%");

  /** The stacks of a workload's main loop, and the shares that it printed. */
  private record Run(Collapsed main, List<MatchResult> shares) {}

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void splitIsSixtyThirtyTen(Jdk jdk) {
    try (Running target = Workload.start(jdk, SEALED, "Split", 600)) {
      Profiled profile = Profiled.attach(target, "-d", 1, "-i", "300us");

      Collapsed kernel = profile.thread("main").under("Split.kernel");
      assertShare(kernel, stack -> stack.has("Split$Sixty.run", "Split.kernel"), 0.6, 0.005);
      assertShare(kernel, stack -> stack.has("Split$Thirty.run", "Split.kernel"), 0.3, 0.005);
      assertShare(kernel, stack -> stack.has("Split$Ten.run", "Split.kernel"), 0.1, 0.005);
      assertThat(profile.summary()).contains("HotSpot " + jdk.release());
      assertThat(target.stdout() + target.stderr()).isEqualTo("ready\n");
    }
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void timeInStubsGoesToTheirCallers(Jdk jdk, @TempDir Path folder) {
    Run run = launch(jdk, "Stubs", folder);
    Collapsed main = run.main();

    List<MatchResult> shares = run.shares();
    assertThat(shares).hasSize(7);
    for (MatchResult share : shares) {
      String phase = "Stubs$" + share.group(1) + ".run";
      assertShare(main, stack -> stack.has(phase), fraction(share), 0.02);
    }
    assertAtLeast(main, stack -> stack.root().equals("Stubs.main"), 0.999);
    assertThat(main.under("Stubs$Copy.run").share(s -> s.hasMatch("jbyte_.*arraycopy.*")))
        .isGreaterThan(0.5);
    assertThat(main.under("Stubs$Itable.run", "vtable chunks").total()).isPositive();
    assertThat(main.under("Stubs$Clock.run").share(s -> s.hasMatch(".*vdso.*"))).isGreaterThan(0.3);
  }

  /** The program waits for the flag, since on a busy host the JIT could be faster than jfathom. */
  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void aLaunchedJvmShowsTheInlinedLeaf(Jdk jdk, @TempDir Path folder) {
    Path file = folder.resolve("inlined.collapsed");
    List<String> flags = Command.words(SEALED, "-Xbatch", "-XX:-TieredCompilation");
    List<String> inlined = jdk.command(flags, "Inlined", 0.2, "wait");
    try (Running jfathom = Command.jfathom("-i", "500us", "-f", file, "--", inlined).start()) {
      jfathom.awaitStdout("waiting\n");
      Unwinding target = Unwindings.of(pidOfInlined(jfathom), new FrameTable(), false);
      target.openRuntime();
      jfathom.await(
          "DebugNonSafepoints",
          () -> {
            target.targetAdvanced();
            return target.runtime().orElseThrow().unsetPrecisionFlag().isEmpty();
          });
      jfathom.type("\n");
      Result result = jfathom.finish();

      assertThat(result.succeeded().stdout()).matches("waiting\nready\nbatches \\d+\n");
      assertThat(result.stderr()).startsWith("Recorded Inlined");
    }
    assertAtLeast(Collapsed.read(file).under("Inlined.batch"), InlinedCodeTest::isInLeaf, 0.95);
  }

  private static int pidOfInlined(Running jfathom) {
    return (int)
        ProcessHandle.of(jfathom.pid())
            .orElseThrow()
            .descendants()
            .filter(child -> child.info().commandLine().orElse("").endsWith(" wait"))
            .findAny()
            .orElseThrow()
            .pid();
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void zlibAndTheKernelStandAboveTheirJavaCallers(Jdk jdk, @TempDir Path folder) {
    Machine.require(Machine.IS_ROOT, "root, to sample the kernel");
    Run run = launch(jdk, "NativeZip", folder);
    Collapsed main = run.main();

    MatchResult printed = run.shares().getFirst();
    assertShare(main, stack -> stack.has("NativeZip.compress"), fraction(printed), 0.03);
    assertAtLeast(main, stack -> stack.root().equals("NativeZip.main"), 0.999);
    Collapsed deflating = main.where(stack -> stack.hasMatch("libzi?p?\\.so[.\\d]*`deflate"));
    assertThat(deflating.total()).isGreaterThan(main.under("NativeZip.compress").total() / 2);
    assertAtLeast(deflating, s -> s.has("NativeZip.compress", "java/util/zip/Deflater.deflate"), 1);
    // The VM reads files of its own too: JDK 8 does when it links a native method.
    Collapsed reading =
        main.where(s -> s.hasMatch("(vfs|ksys)_read_\\[k]") && !s.hasMatch("libjvm\\.so`.*"));
    assertThat(reading.total()).isGreaterThan(main.under("NativeZip.readZeros").total() / 10);
    assertAtLeast(reading, s -> s.has("NativeZip.readZeros", "java/io/FileInputStream.read"), 1);
  }

  /** Launches the workload, because these programs print their true shares only when they end. */
  private static Run launch(Jdk jdk, String workload, Path folder) {
    Path file = folder.resolve("profile.collapsed");
    Result result =
        Command.jfathom("-i", "500us", "-l", "-f", file, "--", jdk.command(SEALED, workload, 1))
            .run();
    assertThat(result.succeeded().stderr()).startsWith("Recorded " + workload);
    return new Run(
        Collapsed.read(file).under(workload + ".runFor"),
        PRINTED_SHARE.matcher(result.stdout()).results().toList());
  }

  private static double fraction(MatchResult printedShare) {
    return Double.parseDouble(printedShare.group(2)) / 100;
  }
}
