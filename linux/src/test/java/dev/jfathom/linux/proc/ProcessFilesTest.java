package dev.jfathom.linux.proc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.memory.Mapping;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("external")
class ProcessFilesTest {
  private static final String AWKWARD_NAME = "a) Z  (b";

  private Path program;
  private Process shell;
  private ProcessFiles files;

  @BeforeEach
  void startAShellWithAnAwkwardName(@TempDir Path folder) throws Exception {
    program = Files.copy(Path.of("/bin/bash"), folder.toRealPath().resolve(AWKWARD_NAME));
    shell = new ProcessBuilder(program.toString(), "-c", "echo; read x", "", "z").start();
    assertThat(shell.getInputStream().read()).isEqualTo('\n');
    files = new ProcessFiles((int) shell.pid());
  }

  @AfterEach
  void endTheShell() throws Exception {
    shell.destroyForcibly().waitFor();
  }

  @Test
  void describesAProcess() {
    int pid = files.pid();

    assertThat(Host.processes()).contains(pid);
    assertThat(files.threads()).containsExactly(pid);
    assertThat(files.comm(pid)).contains(AWKWARD_NAME);
    assertThat(files.executable()).contains(program.toString());
    assertThat(files.commandLine())
        .containsExactly(program.toString(), "-c", "echo; read x", "", "z");
    assertThat(files.status().orElseThrow().pid()).isEqualTo(pid);
    Stat stat = files.stat().orElseThrow();
    assertThat(stat.isZombie()).isFalse();
    assertThat(stat.threadCount()).isEqualTo(1);
    assertThat(stat.startNanos())
        .isGreaterThan(ProcessFiles.self().stat().orElseThrow().startNanos());
  }

  @Test
  void findsTheFileOfAMapping() throws Exception {
    Mapping code = code();

    assertThat(code.path()).isEqualTo(program.toString());
    assertThat(code.inode()).isPositive();
    assertThat(new ProcessRoot(files).filesOf(code))
        .singleElement()
        .matches(f -> f.hasInodeOf(code));
    assertThat(files.mappings()).extracting(Mapping::path).contains("[stack]", "");
  }

  @Test
  void doesNotPassOffTheFileThatReplacedAMappedOne() throws Exception {
    Files.delete(program);
    Files.writeString(program, "an upgrade");

    assertThat(code().fileName()).isEqualTo(AWKWARD_NAME);
    assertThat(new ProcessRoot(files).filesOf(code()))
        .filteredOn(file -> file.hasInodeOf(code()))
        .allSatisfy(file -> assertThat(file.bytes().byteSize()).isGreaterThan(Files.size(program)));
  }

  @Test
  void findsNothingOnceTheProcessIsGone() throws Exception {
    endTheShell();

    assertThat(files.mappings()).isEmpty();
    assertThat(files.threads()).isEmpty();
    assertThat(files.commandLine()).isEmpty();
    assertThat(files.executable()).isEmpty();
    assertThat(files.stat()).isEmpty();
    assertThat(files.status()).isEmpty();
  }

  @Test
  void takesTheInnermostIdOfNestedNamespaces() {
    String text =
        """
        Tgid:\t900
        Uid:\t1\t2\t4294967294\t4
        Gid:\t5\t6\t7\t8
        NSpid:\t901\t31\t2
        CapEff:\t0000004000000000
        Seccomp:\t2
        """;

    assertThat(Status.parse(text))
        .contains(
            new Status(
                900, 2, List.of(1L, 2L, 4294967294L), List.of(5L, 6L, 7L), 0x40_0000_0000L, true));
  }

  @Test
  void readsCpuListsWithGaps() {
    assertThat(Host.parseCpuList("0-2,5,10-11")).containsExactly(0, 1, 2, 5, 10, 11);
  }

  private Mapping code() {
    return files.mappings().stream().filter(Mapping::executable).findFirst().orElseThrow();
  }
}
