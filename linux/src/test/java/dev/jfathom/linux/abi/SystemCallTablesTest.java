package dev.jfathom.linux.abi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.linux.abi.aarch64.Aarch64Abi;
import dev.jfathom.linux.abi.x86_64.X86_64Abi;
import dev.jfathom.linux.sys.Syscall;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SystemCallTablesTest {
  @Test
  void everyHostHasANumberForEachCallThatWeMake() {
    List<String> made =
        Stream.of(Syscall.values()).map(call -> call.name().toLowerCase(Locale.ROOT)).toList();

    assertThat(new X86_64Abi().systemCalls().values()).containsAll(made);
    assertThat(new Aarch64Abi().systemCalls().values()).containsAll(made);
  }
}
