package dev.jfathom.it.guest;

import dev.jfathom.it.harness.Guest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** All that is claimed for aarch64. It takes half an hour. */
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
    runOn(release, "waits", "wall", "top", "locks", "alloc", "core", "launch");
  }

  @Test
  void virtualThreadsHaveAllTheirFrames() {
    runOn(25, "virtual");
  }

  @ParameterizedTest
  @CsvSource({"17,INTERPRETER", "17,C1", "17,C2", "25,INTERPRETER", "25,C1", "25,C2"})
  void everyInstructionIsWalked(int release, String mode) {
    String test = "dev.jfathom.it.proof.EveryInstructionTest";
    System.out.print(
        Guest.runMain(test, release, Guest.jdk(release).home(), mode).succeeded().stdout());
  }

  private static void runOn(int release, String... checks) {
    BasicsInGuest.run(Stream.of(checks).map(name -> name + ":" + release).toArray(String[]::new));
  }
}
