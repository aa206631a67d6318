package dev.jfathom.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ThreadNumbersTest {
  @Test
  void namesTakeBoundedMemoryAndANewThreadStillGetsItsOwn() {
    ThreadNumbers numbers = new ThreadNumbers();
    ProfiledThread worker = new ProfiledThread(1, 2, "idle");
    int idle = numbers.numberOf(worker);
    String padding = "x".repeat(1000);
    int last = idle;
    for (int request = 0; request < 100_000; request++) {
      last = numbers.numberOf(worker.named(padding + request));
    }
    int other = numbers.numberOf(new ProfiledThread(1, 3, "other"));

    assertThat(numbers.threads()).hasSizeBetween(10_000, 20_000);
    assertThat(numbers.threads().get(last)).isEqualTo(worker.named(ThreadNumbers.TOO_MANY_NAMES));
    assertThat(numbers.threads().get(other).name()).isEqualTo("other");
    assertThat(numbers.numberOf(worker)).isEqualTo(idle);
  }
}
