package dev.jfathom.it.dotnet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recordings of .NET programs whose true profiles are known. */
class ProfilesTest {
  private static final String SPIN = "Workloads.Split.Spin";
  private static final String SPLIT_THREAD = "a thread with a long name";

  @ParameterizedTest
  @MethodSource(Dotnet.ALL)
  void aSplitIsSeenThroughALeafWithNoFrame(Dotnet dotnet) {
    try (Running target = dotnet.start("Split")) {
      Result result = record(target, "-i", "1ms", "-d", 1.5);

      assertThat(result.stderr())
          .contains(
              "Workloads.dll (pid " + target.pid() + ", .NET " + dotnet.framework().getFileName());
      assertSplit(Collapsed.parse(result.stdout()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void everyEngineGivesIt(String engine) {
    try (Running target = new Dotnet(10).start("Split")) {
      assertSplit(
          Collapsed.parse(record(target, "--engine", engine, "-i", "2ms", "-d", 1.5).stdout()));
    }
  }

  @Test
  void aLaunchedProgramIsSeenFromItsMainMethodOn(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("launched.jfr");
    Dotnet.prepared(Command.jfathom("-i", "1ms", "-f", file, "--", new Dotnet(10).words("Split")))
        .run()
        .succeeded();

    String tiers = convert(file, "-a", "-o", "collapsed");
    assertThat(Collapsed.parse(tiers).under("Workloads.Program.Main_[1]").total()).isPositive();
    assertThat(tiers).contains(SPIN + "_[j]").containsPattern(";System\\.[^;]*_\\[p]");
    assertThat(convert(file, "-g", "-o", "collapsed")).contains(SPIN + "(int)");
    assertThat(convert(file, "-s", "-o", "collapsed")).contains(";Split.Spin");
    assertThat(convert(file, "-o", "html")).contains(".NET", "precompiled");
    Path otlp = folder.resolve("launched.otlp");
    convert(file, "-f", otlp);
    assertThat(Files.readString(otlp, ISO_8859_1))
        .contains("profile.frame.type", "dotnet", "Split.cs");
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void wallAndLockShowWhoWaits(Dotnet dotnet) {
    try (Running target = dotnet.start("Locks")) {
      Collapsed wall = Collapsed.parse(record(target, "-e", "wall", "-d", 0.5).stdout());
      Collapsed lock = Collapsed.parse(record(target, "-e", "lock", "-d", 0.5).stdout());

      assertThat(wall.thread("sleeper").shareUnder("System.Threading.Thread.Sleep")).isEqualTo(1);
      assertThat(wall.thread("left").shareUnder("Workloads.Locks.Transfer")).isEqualTo(1);
      assertThat(lock.stacks())
          .map(stack -> stack.root().replaceAll("\\[| .*", "") + " " + stack.leaf())
          .containsExactlyInAnyOrderElementsOf(
              List.of(
                      "left Workloads.Locks.Ledger_[i]",
                      "right Workloads.Locks.Account_[i]",
                      "queued System.Threading.Lock_[i]")
                  .subList(0, dotnet.release() == 8 ? 2 : 3));
    }
  }

  @Test
  void nativeFunctionsAreCountedAndAllocationsRefused() {
    try (Running target = new Dotnet(10).start("Tour")) {
      Collapsed calls = Collapsed.parse(record(target, "-e", "libc:qsort", "-d", 0.5).stdout());

      assertThat(calls.shareUnder("Workloads.Tour.Round", "Workloads.Tour.Native"))
          .isGreaterThan(0.9);
      assertThat(Command.jfathom("-e", "alloc", "-d", 1, target.pid()).run().refusal(1))
          .contains(".NET's library has no symbols");
    }
  }

  @Test
  void psAndTopAndTheLibraryKnowIt() {
    Dotnet dotnet = new Dotnet(10);
    try (Running target = dotnet.start("Split");
        dev.jfathom.Target library = dev.jfathom.Target.ofProcess(target.pid())) {
      String version = ".NET " + dotnet.framework().getFileName();

      assertThat(Command.jfathom("ps").run().succeeded().stdout())
          .containsPattern("(?m)^" + target.pid() + " .* " + version + " .*/Workloads.dll$");
      assertThat(Command.jfathom("top", "-d", 1.5, target.pid()).run().succeeded().stdout())
          .contains("Split.Spin");
      assertThat(library.threads())
          .filteredOn(thread -> thread.name().equals(SPLIT_THREAD))
          .singleElement()
          .satisfies(thread ->
              assertThat(
                      library.snapshot(thread).orElseThrow().frames(dev.jfathom.Inlining.INCLUDE))
                  .filteredOn(frame -> frame.kind() == dev.jfathom.Frame.Kind.MANAGED)
                  .extracting(frame -> frame.className().orElseThrow() + "." + frame.name())
                  .contains("Workloads.Split.Descend"));
    }
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  @Tag("slow")
  void aSingleFileAppWithItsOwnRuntimeIsRead(Dotnet dotnet, @TempDir Path folder)
      throws IOException {
    Path bundler = dotnet.sdk().resolve("Microsoft.NET.HostModel.dll");
    Path tool =
        dotnet.build("Bundle", folder, "-r:" + bundler, Dotnet.SOURCES.resolve("others/Bundle.cs"));
    Files.copy(bundler, folder.resolve(bundler.getFileName()));
    Path hosts = Dotnet.only(dotnet.home().resolve("packs/Microsoft.NETCore.App.Host.linux-x64"));
    Dotnet.command(
            List.of(dotnet.home().resolve("dotnet"), tool),
            List.of(hosts.resolve("runtimes/linux-x64/native/singlefilehost"), folder),
            dotnet.workloads().resolve("Workloads.dll"),
            Dotnet.filesIn(dotnet.framework(), ".dll"))
        .run()
        .succeeded();

    try (Running target = Workload.start(Dotnet.command(folder.resolve("Workloads"), "Split"))) {
      assertSplit(Collapsed.parse(record(target, "-i", "1ms", "-d", 1).stdout()));
      assertThat(Command.jfathom("ps").run().stdout())
          .containsPattern(target.pid() + " .* \\" + dotnet);
    }
  }

  /** The copy of the runtime claims to be release 7. */
  @Test
  void anUnknownRuntimeIsNamedAndKeepsItsNativeFrames(@TempDir Path folder) throws IOException {
    Dotnet dotnet = new Dotnet(8);
    Path home = dotnet.home();
    Command.of(
            "cp",
            "-r",
            home.resolve("dotnet"),
            home.resolve("host"),
            home.resolve("shared"),
            folder)
        .run()
        .succeeded();
    Path library = folder.resolve(home.relativize(dotnet.framework())).resolve("libcoreclr.so");
    String bytes = Files.readString(library, ISO_8859_1);
    Files.writeString(library, bytes.replace("@(#)Version 8.", "@(#)Version 7."), ISO_8859_1);
    Path assembly = dotnet.workloads().resolve("Workloads.dll");

    try (Running target =
        Workload.start(Dotnet.command(folder.resolve("dotnet"), assembly, "Tour"))) {
      Result recorded = record(target, "-i", "1ms", "-d", 1);
      String dump = Command.jfathom("dump", target.pid()).run().succeeded().stdout();

      String note = "Managed frames are missing: \\.NET 7\\.0\\.\\d+ is not supported";
      assertThat(recorded.stderr()).containsPattern(note);
      assertThat(recorded.stdout()).contains("qsort");
      assertThat(dump).containsPattern(note).contains("in SystemNative_Read");
    }
  }

  static Result record(Running target, Object... options) {
    return Command.jfathom(List.of(options), "-t", "-o", "collapsed", target.pid())
        .run()
        .succeeded();
  }

  private static String convert(Path file, Object... options) {
    return Command.jfathom("convert", file, List.of(options)).run().succeeded().stdout();
  }

  private static void assertSplit(Collapsed profile) {
    Collapsed spinning = profile.thread(SPLIT_THREAD);
    assertThat(spinning.total()).isGreaterThan(100);
    Map.of("Sixty", 0.6, "Thirty", 0.3, "Ten", 0.1)
        .forEach((name, share) -> {
          double error = Math.sqrt(share * (1 - share) / (double) spinning.total());
          assertThat(
                  spinning.shareUnder("Workloads.Split.Descend", "Workloads.Split." + name, SPIN))
              .as("%s in %s", name, spinning)
              .isCloseTo(share, within(5 * error));
        });
    // The loop in Descend has been replaced on the stack.
    assertThat(spinning.under("Workloads.Split.Descend", "Workloads.Split.Descend").stacks())
        .isEmpty();
  }
}
