package dev.jfathom.linux.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChildProcessTest {
  private static final int SIGTERM = 15;

  @TempDir Path folder;

  @Test
  @Tag("external")
  void givesTheExitStatusOrTheSignal() {
    assertThat(start("sh", "-c", "exit 42").awaitExit()).isEqualTo(42);

    ChildProcess sleeper = start("sleep", "600");
    assertThat(sleeper.hasExited()).isFalse();
    sleeper.signal(SIGTERM);
    assertThat(sleeper.awaitExit()).isEqualTo(143);
    assertThat(sleeper.hasExited()).isTrue();
  }

  @Test
  @Tag("external")
  void keepsTheClockOfAnExitedCommandUntilItIsAwaited() throws Exception {
    ChildProcess child = start("true");
    while (!child.hasExited()) {
      Thread.sleep(1);
    }
    assertThat(CpuClock.nanos(child.pid())).isPositive();
    assertThat(child.awaitExit()).isZero();
    assertThat(CpuClock.nanos(child.pid())).isEqualTo(CpuClock.GONE);
  }

  @Test
  @Tag("external")
  void passesOnTheEnvironmentAndStreamsButNoMaskOrOtherDescriptor() throws Exception {
    try (InputStream ours = Files.newInputStream(Files.createFile(folder.resolve("ours")))) {
      ChildProcess child = start("sleep", "600");
      try {
        ProcessFiles files = new ProcessFiles(child.pid());
        while (files.stat().orElseThrow().state() != 'S') {
          Thread.sleep(1);
        }
        Path proc = Path.of("/proc/" + child.pid());
        Path self = Path.of("/proc/self");

        assertThat(ours.read()).isEqualTo(-1);
        assertThat(files.descriptors()).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(Files.readSymbolicLink(proc.resolve("fd/1")))
            .isEqualTo(Files.readSymbolicLink(self.resolve("fd/1")));
        assertThat(Files.readAllBytes(proc.resolve("environ")))
            .isEqualTo(Files.readAllBytes(self.resolve("environ")));
        assertThat(signals(proc, "SigBlk")).isZero();
        assertThat(signals(proc, "SigIgn")).isEqualTo(signals(self, "SigIgn") & Integer.MAX_VALUE);
      } finally {
        child.signal(SIGTERM);
        child.awaitExit();
      }
    }
  }

  @Test
  void givesBackTheVariablesThatTheStartScriptSetAside() {
    List<String> ours =
        List.of("a.b=c", "LC_ALL=C.UTF-8", "JFATHOM_CALLER_LC_ALL=", "JFATHOM_CALLER_OPTS==-Dx=y");

    assertThat(CallerEnvironment.restore(ours)).containsExactly("a.b=c", "OPTS=-Dx=y");
  }

  @Test
  @Tag("external")
  void saysWhyACommandCannotRun() throws Exception {
    Path file = Files.writeString(folder.resolve("script"), "echo hello\n");

    assertThatThrownBy(() -> start("no\nsuch"))
        .isInstanceOf(SetupException.class)
        .hasMessageStartingWith("cannot run no\\nsuch: no such command");
    assertThatThrownBy(() -> start(file.toString())).hasMessageContaining("not executable");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    assertThatThrownBy(() -> start(file.toString())).hasMessageContaining("needs a #! line");
  }

  @Test
  @Tag("external")
  void startsNothingIfPreparingFails() {
    SetupException refusal = new SetupException("refused");

    assertThatThrownBy(() ->
            ChildProcess.start(
                List.of("sleep", "600"),
                _ -> {
                  throw refusal;
                }))
        .isSameAs(refusal);
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  private static ChildProcess start(String... command) {
    return ChildProcess.start(List.of(command), _ -> {});
  }

  private static long signals(Path proc, String set) throws Exception {
    return Files.readAllLines(proc.resolve("status")).stream()
        .filter(line -> line.startsWith(set))
        .mapToLong(line -> Long.parseUnsignedLong(line.substring(line.indexOf('\t') + 1), 16))
        .findFirst()
        .orElseThrow();
  }
}
