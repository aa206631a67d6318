package dev.jfathom.elf.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.elf.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RustV0Test {
  @Test
  @Tag("external")
  void agreesWithCxxfiltOnWhatRustcEmits(@TempDir Path folder) throws Exception {
    Path object = folder.resolve("corners.o");
    String rustc =
        "rustc --edition=2021 --crate-type=lib --crate-name=corners --emit=obj"
            + " -Csymbol-mangling-version=v0 - -o";
    Tools.pipe(
        Tools.resource("corners.rs"),
        Stream.concat(Stream.of(rustc.split(" ", -1)), Stream.of(object.toString())).toList());
    List<String> symbols =
        Tools.symbols(object).keySet().stream().filter(name -> name.startsWith("_R")).toList();

    List<String> expected =
        Tools.pipe(String.join("\n", symbols) + "\n", List.of("c++filt", "--no-verbose"));

    assertThat(symbols.stream().map(symbol -> Demangler.demangle(symbol).name()))
        .containsExactlyElementsOf(expected)
        .hasSizeGreaterThan(100)
        .contains("<corners::Größe<u8>>::大きさ_of::{closure#0}::{closure#0}")
        .noneMatch(name -> name.startsWith("_R"));
  }

  /** Constants and patterns of these kinds need an unstable compiler, and c++filt lacks them. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          _RINvC1a1fKRe68220a_E                ; a::f::<"h\\"\\n">
          _RINvC1a1fKRAh1_h2_EE                ; a::f::<{&[1, 2]}>
          _RINvC1a1fKTb1_EE                    ; a::f::<{(true,)}>
          _RINvC1a1fKVNtC1a1PS1xln5_1yce4_EE   ; a::f::<{a::P { x: -5, y: 'ä' }}>
          _RINvC1a1fKVNtC1a1PTVNtC1a1UUEE      ; a::f::<{a::P(a::U)}>
          _RINvC1a1fWhORh1_h9_Rhb_hc_EE        ; a::f::<u8 is 1..=9 | 11..=12>
          _RNvC1a1f.llvm.123                   ; a::f
          _RNvC1a1fC1b.0                       ; a::f
          _RNvC1a                              ; _RNvC1a
          _Reset_handler                       ; _Reset_handler
          """)
  void rareAndBrokenSymbols(String symbol, String name) {
    assertThat(Demangler.demangle(symbol)).isEqualTo(new ReadableName(name, "", false));
  }

  @Test
  void whatWouldGrowOrNestWithoutBoundStaysMangled() {
    assertThat(Demangler.demangle(doubling(2)).name())
        .isEqualTo("a::<(((u8, u8), (u8, u8)), ((u8, u8), (u8, u8)))>");
    for (String symbol :
        List.of(
            doubling(30),
            "_RNvB_1a",
            "_RIC1a" + "S".repeat(4000) + "hE",
            "_RIC1aFGzzzzzzzzzz_EuE",
            "_RC99999999999999999999a",
            "_RCu20" + "9".repeat(20))) {
      assertThat(Demangler.demangle(symbol).name()).isEqualTo(symbol);
    }
  }

  /** Nested pairs, whose second member refers back to the first. */
  private static String doubling(int times) {
    StringBuilder symbol = new StringBuilder("_RIC1a" + "T".repeat(times) + "ThhE");
    for (int start = "IC1a".length() + times; start > "IC1a".length(); start--) {
      symbol.append('B').append(Character.forDigit(start - 1, 36)).append("_E");
    }
    return symbol.append('E').toString();
  }
}
