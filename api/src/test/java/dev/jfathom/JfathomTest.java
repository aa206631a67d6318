package dev.jfathom;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JfathomTest {
  @Test
  void versionIsFilledInByTheBuild() {
    assertThat(Jfathom.version()).matches("\\d+\\.\\d+\\.\\d+(-SNAPSHOT)?");
  }
}
