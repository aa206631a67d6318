package dev.jfathom.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each parser survives seeded damage to its examples. The timeout only catches a hang. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParserPropertiesTest {
  private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
  private static final int MORE = Integer.getInteger("fuzz.effort", 4);

  @TempDir Path folder;

  static List<Arguments> parsersAndRounds() {
    return List.of(
        Arguments.of("elf", 500),
        Arguments.of("unwind", 500),
        Arguments.of("demangler", 10_000),
        Arguments.of("zstd", 2000),
        Arguments.of("core", 200),
        Arguments.of("vmstructs", 100),
        Arguments.of("assembly", 300),
        Arguments.of("smap", 2000),
        Arguments.of("collapsed", 200),
        Arguments.of("jfr", 200),
        Arguments.of("fixture", 40));
  }

  @ParameterizedTest
  @MethodSource("parsersAndRounds")
  void damageIsSurvived(String name, int rounds) throws IOException {
    Parser parser = Parser.named(name, folder);
    for (byte[] finding : Examples.in("findings/" + name)) {
      Trial.run(parser, finding);
    }
    survive(parser, FIRST_SEED, rounds);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("parsersAndRounds")
  void moreDamageIsSurvived(String name, int rounds) throws IOException {
    survive(Parser.named(name, folder), FIRST_SEED + rounds, MORE * rounds);
  }

  private static void survive(Parser parser, long firstSeed, int rounds) throws IOException {
    List<byte[]> examples = parser.examples();
    int found = 0;
    for (long seed = firstSeed; seed < firstSeed + rounds; seed++) {
      try {
        byte[] example = examples.get(Math.floorMod(seed, examples.size()));
        found += Trial.run(parser, Damage.to(example, seed)) ? 1 : 0;
      } catch (RuntimeException | AssertionError | VirtualMachineError failure) {
        throw new AssertionError("with seed " + seed, failure);
      }
    }
    assertThat(found).as("inputs that kept their meaning").isStrictlyBetween(0, rounds);
  }
}
