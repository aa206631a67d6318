package dev.jfathom.linux.proc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelReleaseTest {
  @ParameterizedTest
  @CsvSource({
    "6.1.0-37-amd64, #1 SMP PREEMPT_DYNAMIC Debian 6.1.140-1 (2025-05-22), true",
    "6.1.0-9-amd64, #1 SMP PREEMPT_DYNAMIC Debian 6.1.27-1 (2023-05-08), false",
    "6.1.25-37.47.amzn2023.x86_64, #1 SMP PREEMPT_DYNAMIC, false",
    "6.2.0-39-generic, #40~22.04.1-Ubuntu SMP, false",
    "5.14.0-284.el9.x86_64, #1 SMP, false",
    "6.8.0-45-generic, #45-Ubuntu SMP, true",
    "6.12.38+deb13-arm64, #1 SMP Debian 6.12.38-1 (2025-07-16), true",
    "7.0-rc1, #1 SMP, true",
    "'', '', false"
  })
  void bpfIsUsedOnlyWhereItCannotHangTheMachine(String release, String version, boolean isSafe) {
    assertThat(KernelRelease.parse(release, version).readsUserMemorySafely()).isEqualTo(isSafe);
  }
}
