package dev.jfathom.it.guest;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.OtherCpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** All that is claimed for aarch64. It takes over half an hour. */
class Aarch64InGuest {
  private static final String RELEASES = "dev.jfathom.it.harness.Guest#RELEASES";

  @ParameterizedTest
  @FieldSource(RELEASES)
  void theWorkloadsMeetTheirTruths(int release) {
    runOn(release, "split", "stubs", "chain");
  }

  @ParameterizedTest
  @FieldSource(RELEASES)
  void everyCommandAndEventWorks(int release) {
    runOn(release, "waits", "wall", "top", "locks", "alloc", "counters", "library", "launch");
  }

  @ParameterizedTest
  @FieldSource(RELEASES)
  void aJvmsCoreIsReadThereAndHere(int release) throws IOException {
    runOn(release, "core");

    Path core = Aarch64Checks.keptCore(release);
    Command dump = Command.jfathom("dump", "--core", core, "--sysroot", OtherCpu.AARCH64.root());
    Aarch64Checks.assertWaits(dump.run().succeeded().stdout());
    Files.delete(core);
  }

  @Test
  void virtualThreadsHaveAllTheirFrames() {
    runOn(25, "virtual", "virtual-interpreted");
  }

  @ParameterizedTest
  @FieldSource(RELEASES)
  void everyInstructionIsWalked(int release) {
    String test = "dev.jfathom.it.proof.EveryInstructionTest";
    Jdk jdk = Guest.jdk(release);
    System.out.print(
        Guest.runMain(test, release, jdk.home(), Guest.signing(jdk)).succeeded().stdout());
  }

  private static void runOn(int release, String... checks) {
    BasicsInGuest.run(Stream.of(checks).map(name -> name + ":" + release).toArray(String[]::new));
  }
}
