package dev.jfathom.formats.jfr.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.formats.jfr.Schema;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KeysTest {
  @Test
  void aNameInUseKeepsItsKeyAndNoKeyIsGivenTwice() {
    Keys keys = new Keys();
    int steady = keys.of(Schema.CLASS, "Steady");
    Set<Integer> given = new HashSet<>(Set.of(steady, keys.of(Schema.CLASS, "Once")));

    for (int chunk = 0; chunk < 30; chunk++) {
      keys.nextChunk();
      for (int i = 0; i < 1000; i++) {
        assertThat(given.add(keys.of(Schema.CLASS, "Class" + chunk + "_" + i))).isTrue();
      }
      assertThat(keys.of(Schema.CLASS, "Steady")).isEqualTo(steady);
    }

    assertThat(given.add(keys.of(Schema.CLASS, "Once"))).as("it was forgotten").isTrue();
  }
}
