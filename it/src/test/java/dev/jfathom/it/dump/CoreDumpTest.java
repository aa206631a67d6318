package dev.jfathom.it.dump;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.Snapshot;
import dev.jfathom.Target;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.process.inspect.CoreThreads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code jfathom dump --core} on the cores of real JVMs. */
class CoreDumpTest {
  private static final Path ROOT = Path.of("/");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void showsEveryWait(Jdk jdk) throws IOException {
    try (Running waits = Cores.startWaits(List.of(), jdk, folder)) {
      Path core =
          Cores.kernelWrites() ? Cores.byKernel(waits, folder) : Cores.byGcore(waits, folder);

      Printed dump = read(core, ROOT);

      assertThat(dump.text())
          .contains("(Waits, pid " + waits.pid() + ")")
          .doesNotContain("These files");
      DumpTest.assertWaits(dump);
    }
  }

  /** The JVM is in a pid namespace, so the ids that gcore records differ from the JVM's own. */
  @Test
  void readsWhatGcoreWritesFromOutsideAContainer() throws IOException {
    List<String> unshare = List.of("unshare", "--pid", "--fork", "--mount-proc");
    Machine.requireProgram("unshare");
    boolean contained = Command.of(unshare, "true").run().status() == 0;
    try (Running waits = Cores.startWaits(contained ? unshare : List.of(), Jdk.current(), folder)) {
      Printed dump = read(Cores.byGcore(waits, folder), ROOT);

      assertThat(dump.text()).doesNotContain("SIG", "These files");
      DumpTest.assertWaits(dump);
    }
  }

  @Test
  void putsACrashFirstAndTrustsOnlyTheLibrariesThatRan(@TempDir Path sysroot) throws IOException {
    Path core = Cores.ofCrash(Jdk.of(8), "poke", folder);
    Path library = folder.toRealPath().resolve("libcrash.so");
    for (Path file : filesNamedBy(read(core, sysroot).text())) {
      Path copy = Path.of(sysroot + file.toString());
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    Files.delete(library);

    Result found = dump(core, "--sysroot", sysroot);
    assertThat(found.stderr()).isEmpty();
    assertThat(found.stdout()).contains("SIGSEGV at address 0x1234, then SIGABRT");
    Printed whole = new Printed(found.stdout());
    assertThat(whole.threads().keySet()).first().isEqualTo("crasher");
    assertThat(whole.thread("crasher"))
        .containsSubsequence(
            "abort", "store_at", "Java_Crash_poke", "Crash.poke(Native", "Crash.run(")
        .doesNotContain("[incomplete", "[guessed");

    Result missing = dump(core);
    assertThat(missing.stderr()).contains("warning", "missing", library.toString());
    assertThat(new Printed(missing.stdout()).thread("crasher"))
        .contains("Crash.run(")
        .doesNotContain("store_at");

    Path source = Files.writeString(folder.resolve("other.c"), "int impostor(void) { return 1; }");
    Command.of("gcc", "-shared", "-o", library, source).run().succeeded();
    assertThat(read(core, ROOT).text())
        .contains("not used", library.toString(), "Crash.run(")
        .doesNotContain("impostor");
  }

  @Test
  void walksAStackThatOverflowedInNativeCode() throws IOException {
    try (Target core = Target.ofCore(Cores.ofCrash(Jdk.current(), "overflow", folder))) {
      Snapshot crashed = core.snapshot(core.crash().orElseThrow().thread()).orElseThrow();

      assertThat(crashed.status()).isEqualTo(Snapshot.Status.COMPLETE);
      assertThat(crashed.toString()).containsSubsequence("descend", "descend", "Crash.overflow");
    }
  }

  @Test
  void givesWhatATruncatedCoreHolds() throws IOException {
    Path core;
    try (Running waits = Cores.startWaits(List.of(), Jdk.of(8), folder)) {
      core = Cores.byKernel(waits, folder);
    }
    long size = Files.size(core);
    int threads;
    try (Target whole = Target.ofCore(core)) {
      threads = whole.threads().size();
    }

    // The first thread's stack is at the very end.
    Printed dump = read(truncate(core, size - (64 << 10)), ROOT);
    assertThat(dump.text()).contains("truncated");
    assertThat(dump.thread("sleeper")).contains("at Waits.sleep(");

    for (long left = size - (1 << 20); left > size / 8; left -= (size - left) / 2) {
      try (Target cut = Target.ofCore(truncate(core, left))) {
        assertThat(cut.threads()).hasSize(threads).allSatisfy(t -> cut.snapshot(t).orElseThrow());
        assertThat(cut.warnings().getFirst()).contains("truncated");
      }
    }
    assertThat(dump(truncate(core, size / 8)).stderr())
        .contains("warning: The core is truncated", "its frames and names are missing");
  }

  @Test
  void refusesWhatIsNoCore() {
    assertThat(Command.jfathom("dump", "--core", Project.JAR).run().refusal(1))
        .contains(Project.JAR + " is no core file");
  }

  private static Printed read(Path core, Path sysroot) {
    return Printed.of(new CoreThreads(core, sysroot));
  }

  private static Result dump(Path core, Object... options) {
    return Command.jfathom("dump", "--core", core, List.of(options)).run().succeeded();
  }

  private static List<Path> filesNamedBy(String warning) {
    String names = warning.replaceFirst("(?s).*?missing or unreadable: (.*?); .*", "$1");
    return Stream.of(names.split(", ", -1)).map(Path::of).toList();
  }

  private static Path truncate(Path file, long size) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(size);
    }
    return file;
  }
}
