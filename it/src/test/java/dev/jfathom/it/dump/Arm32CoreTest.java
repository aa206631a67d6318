package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Arm32Programs.Build;
import dev.jfathom.it.harness.Command;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cores of 32-bit ARM programs are read with no emulator. */
class Arm32CoreTest {
  @TempDir Path sysroot;

  @ParameterizedTest
  @EnumSource
  void agreesWithGdbOnACrash(Build build) throws IOException {
    GdbAgreement.check(Arm32Cores.unpack(build, sysroot), sysroot);
  }

  @Test
  void theCommandNeedsTheSysrootAndSaysSo() throws IOException {
    Path core = Arm32Cores.unpack(Build.EXIDX, sysroot).resolveSibling("core");

    assertThat(Command.jfathom("dump", "--core", core, "--sysroot", sysroot).run().stdout())
        .containsSubsequence("in abort (libc.so.6)", "in on_fault (shapes)", "in fault (shapes)")
        .doesNotContain("[incomplete", "[guessed");
    assertThat(Command.jfathom("dump", "--core", core).run().stdout())
        .contains("--sysroot", "[incomplete")
        .doesNotContain("in fault");
  }
}
