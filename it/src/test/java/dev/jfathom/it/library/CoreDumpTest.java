package dev.jfathom.it.library;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.Snapshot;
import dev.jfathom.Target;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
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
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void showsEveryWait(Jdk jdk) throws IOException {
    try (Running waits = Cores.startWaits(List.of(), jdk, folder)) {
      Path core =
          Cores.kernelWrites() ? Cores.byKernel(waits, folder) : Cores.byGcore(waits.pid(), folder);

      Result dump = dump(core);

      assertThat(dump.stderr()).isEmpty();
      assertThat(dump.stdout()).contains("(Waits, pid " + waits.pid() + ")");
      assertShowsWaits(dump.stdout());
    }
  }

  /** The JVM is in a pid namespace, so gcore records other ids than it has. */
  @Test
  void readsWhatGcoreWritesFromOutsideAContainer() throws IOException {
    List<String> unshare = List.of("unshare", "--pid", "--fork", "--mount-proc");
    Machine.requireProgram("unshare");
    boolean contained = Command.of(unshare, "true").run().status() == 0;
    try (Running waits = Cores.startWaits(contained ? unshare : List.of(), Jdk.current(), folder)) {
      long pid = waits.handle().children().findAny().orElse(waits.handle()).pid();

      Result dump = dump(Cores.byGcore(pid, folder));

      assertThat(dump.stderr()).isEmpty();
      assertThat(dump.stdout()).doesNotContain("SIG");
      assertShowsWaits(dump.stdout());
    }
  }

  @Test
  void putsACrashFirstAndTrustsOnlyTheLibrariesThatRan(@TempDir Path sysroot) throws IOException {
    Path core = Cores.ofCrash(Jdk.of(8), "poke", folder);
    Path library = folder.toRealPath().resolve("libcrash.so");
    for (Path file : filesNamedBy(dump(core, "--sysroot", sysroot).stderr())) {
      Path copy = Path.of(sysroot + file.toString());
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    Files.delete(library);

    Result found = dump(core, "--sysroot", sysroot);
    assertThat(found.stderr()).isEmpty();
    assertThat(found.stdout()).contains("SIGSEGV at address 0x1234, then SIGABRT");
    assertThat(found.stdout().lines().filter(line -> line.startsWith("\"")).findFirst().get())
        .startsWith("\"crasher\"");
    assertThat(thread("crasher", found.stdout()))
        .containsSubsequence(
            "abort", "store_at", "Java_Crash_poke", "Crash.poke(Native", "Crash.run(")
        .doesNotContain("[incomplete", "[guessed");

    Result missing = dump(core);
    assertThat(missing.stderr()).contains("warning", "missing", library.toString());
    assertThat(thread("crasher", missing.stdout()))
        .contains("Crash.run(")
        .doesNotContain("store_at");

    Path source = Files.writeString(folder.resolve("other.c"), "int impostor(void) { return 1; }");
    Command.of("gcc", "-shared", "-o", library, source).run().succeeded();
    Result different = dump(core);
    assertThat(different.stderr()).contains("not used", library.toString(), "build id");
    assertThat(different.stdout()).contains("Crash.run(").doesNotContain("impostor");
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
    Result dump = dump(truncate(core, size - (64 << 10)));
    assertThat(dump.stderr()).contains("warning", "truncated");
    assertThat(thread("sleeper", dump.stdout())).contains("at Waits.sleep(");

    for (long left = size - (1 << 20); left > size / 8; left -= (size - left) / 2) {
      try (Target cut = Target.ofCore(truncate(core, left))) {
        assertThat(cut.threads()).hasSize(threads).allSatisfy(t -> cut.snapshot(t).orElseThrow());
        assertThat(cut.warnings().getFirst()).contains("truncated");
      }
    }
    assertThat(dump(truncate(core, size / 8)).stderr())
        .contains("Java frames and names are missing");
  }

  @Test
  void refusesWhatIsNoCore() {
    assertThat(Command.jfathom("dump", "--core", Project.JAR).run().refusal(1))
        .contains(Project.JAR + " is no core file");
  }

  private static void assertShowsWaits(String dump) throws IOException {
    assertWait(dump, "sleeper", "TIMED_WAITING (sleeping)", "sleep", "Integer.MAX_VALUE");
    assertWait(dump, "parker", "WAITING (parking)", "park", "LockSupport.park();");
    assertWait(dump, "reader", "RUNNABLE", "read", "getInputStream().read()");
    assertThat(thread("blocked", dump))
        .containsSubsequence("State: BLOCKED", "at Waits.block(Waits.java:", "- waiting to lock");
    assertThat(thread("spinner", dump)).contains("State: RUNNABLE", "at Waits.spin(Waits.java:");
    assertThat(thread("main", dump)).containsSubsequence("at Waits.main(", "- locked");
  }

  private static void assertWait(
      String dump, String name, String state, String method, String statement) throws IOException {
    List<String> source = Files.readAllLines(Project.ROOT.resolve("it/src/main/java/Waits.java"));
    long line = source.stream().takeWhile(text -> !text.contains(statement)).count() + 1;
    assertThat(thread(name, dump))
        .containsSubsequence(
            "State: " + state, "at Waits.%s(Waits.java:%d)".formatted(method, line), "Thread.run(")
        .doesNotContain("[incomplete", "[guessed");
  }

  private static String thread(String name, String dump) {
    return Stream.of(dump.split("\n\n", -1))
        .filter(paragraph -> paragraph.startsWith("\"" + name + "\""))
        .findAny()
        .orElseThrow(() -> new AssertionError("no thread " + name + " in " + dump));
  }

  private static Result dump(Path core, Object... options) {
    return Command.jfathom("dump", "--core", core, List.of(options)).run().succeeded();
  }

  private static List<Path> filesNamedBy(String warning) {
    String names = warning.replaceFirst("(?s).*missing or unreadable: (.*?); .*", "$1");
    return Stream.of(names.split(", ", -1)).map(Path::of).toList();
  }

  private static Path truncate(Path file, long size) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(size);
    }
    return file;
  }
}
