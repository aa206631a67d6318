package dev.jfathom.linux.proc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelSymbolsTest {
  @TempDir Path folder;

  @Test
  void namesTheFunctionThatHoldsAnAddress() throws IOException {
    KernelSymbols symbols =
        symbols(
            """
            0000000000000000 A fixed_percpu_data
            ffffffff81000000 T first
            ffffffff810000f0 T __pfx_second
            ffffffff81000100 t second
            ffffffff81000180 d data
            ffffffffc0002000 t late\t[module]
            ffffffffc0001000 W early\t[module]
            """);

    assertThat(symbols.name(0xffffffff81000000L)).isEqualTo("first");
    assertThat(symbols.name(0xffffffff810000ffL)).isEqualTo("first");
    assertThat(symbols.name(0xffffffff81000190L)).isEqualTo("second");
    assertThat(symbols.name(0xffffffffc0001fffL)).isEqualTo("early");
    assertThat(symbols.name(0xffffffffc0002000L)).isEqualTo("late");
    assertThat(symbols.name(0xffffffff90000000L)).isNull();
    assertThat(symbols.name(0x1000)).isNull();
  }

  @Test
  void readsLinesThatStraddleItsBuffer() throws IOException {
    StringBuilder list = new StringBuilder();
    for (int i = 0; i < 10_000; i++) {
      list.append(Long.toHexString(0xffffffff81000000L + 16L * i) + " T f" + i + "\n");
    }
    KernelSymbols symbols = symbols(list.toString());

    for (int i = 0; i < 10_000; i++) {
      assertThat(symbols.name(0xffffffff81000001L + 16L * i)).isEqualTo("f" + i);
    }
  }

  @Test
  void hasNoNamesWhenAddressesAreHiddenOrTheListIsMissing() throws IOException {
    assertThat(symbols("0000000000000000 T hidden\n").name(1)).isNull();
    assertThat(new KernelSymbols(folder.resolve("missing")).name(0xffffffff81000000L)).isNull();
  }

  private KernelSymbols symbols(String list) throws IOException {
    return new KernelSymbols(Files.writeString(folder.resolve("kallsyms"), list));
  }
}
