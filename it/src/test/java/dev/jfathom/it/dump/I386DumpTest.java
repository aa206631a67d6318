package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dumps of 32-bit x86 processes and of their cores. */
class I386DumpTest {
  @TempDir Path folder;

  @Test
  void showsEveryWaitOfAJvmAndOfItsCore() throws IOException {
    try (Running waits = Cores.startWaits(List.of(), OtherCpu.i386Jdk(), folder)) {
      DumpTest.assertWaits(Printed.of(waits));

      Path core = Cores.byKernel(waits, folder);
      String dump = Command.jfathom("dump", "--core", core).run().succeeded().stdout();

      assertThat(dump).contains("(Waits, pid " + waits.pid() + ")");
      DumpTest.assertWaits(new Printed(dump));
    }
  }

  @Test
  void agreesWithGdbOnACrash(@TempDir Path elsewhere) throws IOException {
    Path built = Files.createDirectory(folder.toRealPath().resolve("built"));
    Path program = OtherCpu.I386.buildShapes(built, "-O2");

    Files.move(Cores.ofCommand(List.of(program, "crash"), elsewhere), built.resolve("core"));

    GdbAgreement.check(program);
  }
}
