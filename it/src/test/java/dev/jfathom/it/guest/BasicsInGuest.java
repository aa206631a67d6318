package dev.jfathom.it.guest;

import dev.jfathom.it.dump.GdbAgreement;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * jfathom on aarch64, in few enough runs for CI. Surefire leaves classes with such names to
 * scripts/test-guest. No check here depends on how fast the emulator is.
 */
class BasicsInGuest {
  /** The kernel writes a core slowly to a shared folder. */
  private static final String CRASH =
      "cd $(mktemp -d); ulimit -c unlimited; \"$0\" crash; dd if=core of=\"$1\" bs=4M";

  @Test
  void itSamplesDumpsAndWalksItself() {
    run("self", "waits:25", "smoke:25", "bpf:25");
  }

  @Test
  void aCoreFromTheGuestIsReadHereAsGdbReadsIt(
      @TempDir(factory = Guest.SharedFolder.class) Path folder) throws IOException {
    Path built = Files.createDirectory(folder.resolve("built"));
    Path program = OtherCpu.AARCH64.buildShapes(built, "-O2", "-mbranch-protection=pac-ret");

    Guest.run("sh", "-c", CRASH, program, built.resolve("core")).succeeded();

    GdbAgreement.check(program);
  }

  @Test
  void suspensionsMakeNoSystemCallFail(@TempDir(factory = Guest.SharedFolder.class) Path folder)
      throws IOException {
    checkSystemCalls(OtherCpu.AARCH64, folder);
  }

  static void checkSystemCalls(OtherCpu cpu, Path folder) throws IOException {
    Path program = cpu.buildStatic("interrupted", folder);
    Result result = Guest.runMain("dev.jfathom.it.life.SystemCallsTest", program);
    System.out.print(result.stdout());
    result.succeeded();
  }

  /** See {@link Aarch64Checks}. */
  static void run(String... checks) {
    Result result = Guest.runMain(Aarch64Checks.class.getName(), (Object[]) checks);
    System.out.print(result.stdout());
    result.succeeded();
  }
}
