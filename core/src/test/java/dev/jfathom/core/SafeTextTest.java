package dev.jfathom.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SafeTextTest {
  @Test
  void leavesOrdinaryTextOfAnyScriptAlone() {
    String text = "pool-1 <a href=\"x\">; C:\\dir größe 线程 \ud83d\udc69\u200d\ud83d\udcbb";
    assertThat(SafeText.of(text)).isEqualTo(text);
  }

  @Test
  void spellsOutWhatSteersTerminalsOrBreaksLines() {
    assertThat(SafeText.of("a\nb\r\t\0\u001b[2J\u007f\u009b\u2028\u202e\u2066"))
        .isEqualTo("a\\nb\\r\\t\\u0000\\u001b[2J\\u007f\\u009b\\u2028\\u202e\\u2066");
  }

  @Test
  void spellsOutLoneSurrogates() {
    assertThat(SafeText.of("\udc00x\ud83d\ud83d\ude00\ud83d"))
        .isEqualTo("\\udc00x\\ud83d\ud83d\ude00\\ud83d");
  }

  @Test
  void everyCharacterSurvivesEncodingAndASecondPass() {
    StringBuilder all = new StringBuilder();
    for (int character = Character.MAX_VALUE; character >= 0; character--) {
      all.append((char) character);
    }
    String safe = SafeText.of(all.toString());
    assertThat(new String(safe.getBytes(UTF_8), UTF_8)).isEqualTo(safe);
    assertThat(SafeText.of(safe)).isEqualTo(safe).doesNotContainPattern("\\p{Cc}|\\R");
  }
}
