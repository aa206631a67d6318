package dev.jfathom.elf.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.elf.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemanglerTest {
  @Test
  @Tag("external")
  void agreesWithCxxfiltOnLibjvmAndLibstdcxx() throws Exception {
    List<String> symbols = new ArrayList<>(mangledIn(Tools.systemLibrary("libstdc++.so.6"), "-D"));
    for (Path libjvm : everyLibjvm()) {
      symbols.addAll(mangledIn(libjvm));
    }
    List<String> distinct = symbols.stream().distinct().toList();

    assertThat(distinct).hasSizeGreaterThan(5000);
    // With binutils 2.40 there are none; other releases spell a few names differently.
    assertThat(disagreements(distinct)).hasSizeLessThan(distinct.size() / 5000);
  }

  @Test
  @Tag("external")
  void agreesWithCxxfiltOnOddCorners(@TempDir Path directory) throws Exception {
    Path object =
        Tools.gcc(
            directory.resolve("corners.o"),
            Tools.resource("corners.cpp"),
            "-xc++",
            "-std=c++17",
            "-O0",
            "-c");
    List<String> symbols = mangledIn(object);

    assertThat(symbols).hasSizeGreaterThan(30);
    assertThat(disagreements(symbols)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          _ZNK4Heap4sizeEi            | Heap::size                          | (int) const  | true
          _Z3maxIiET_S0_S0_           | max<int>                            | (int, int)   | true
          _ZN4Heap4growEv.part.0.cold | Heap::grow                          | ()           | true
          _ZThn8_N4Heap4growEv        | non-virtual thunk to Heap::grow     | ()           | true
          _ZZ1fiENKUlcE_clEc          | f(int)::{lambda(char)#1}::operator() | (char) const | true
          _ZN4Heap                    | _ZN4Heap                            | ''           | true
          _ZN1a17hasElementTypeLocE   | a::hasElementTypeLoc                | ''           | true
          inflate_fast.isra.3         | inflate_fast                        | ''           | false
          runtime.partition           | runtime.partition                   | ''           | false
          """)
  void separatesNameAndSignature(String symbol, String name, String signature, boolean isCpp) {
    assertThat(Demangler.demangle(symbol)).isEqualTo(new ReadableName(name, signature, isCpp));
  }

  @Test
  void rustNamesLoseTheirHashAndEscapes() {
    String symbol = "_ZN29_$LT$a..B$u20$as$u20$c..D$GT$3fmt17h0123456789abcdefE.llvm.7";

    assertThat(Demangler.demangle(symbol))
        .isEqualTo(new ReadableName("<a::B as c::D>::fmt", "", false));
  }

  @Test
  void whatWouldGrowOrNestWithoutBoundStaysMangled() {
    assertThat(Demangler.demangle(doubling(2)).signature())
        .contains("A<A<int, int>, A<int, int> >");
    for (String symbol :
        List.of(
            doubling(60),
            "_Z1f" + "P".repeat(4000) + "i",
            "_Z" + "Z".repeat(4000),
            "_Z1fI" + "J".repeat(4000),
            "_ZN" + "1a".repeat(2000) + "E",
            "_Z1fIT_EvT_")) {
      assertThat(Demangler.demangle(symbol).name()).isEqualTo(symbol);
    }
  }

  /** A function each of whose parameters holds the one before it twice. */
  private static String doubling(int times) {
    StringBuilder symbol = new StringBuilder("_Z1f1AIiiE");
    for (int i = 0; i < times; i++) {
      String previous = "S" + Integer.toString(i, 36).toUpperCase(Locale.ROOT) + "_";
      symbol.append("S_I").append(previous).append(previous).append("E");
    }
    return symbol.toString();
  }

  /** A template's return type is not compared, since the demangler leaves it out. */
  private static List<String> disagreements(List<String> symbols) throws Exception {
    String input = String.join("\n", symbols) + "\n";
    List<String> whole = Tools.pipe(input, List.of("c++filt"));
    List<String> names = Tools.pipe(input, List.of("c++filt", "--no-params"));
    List<String> disagreements = new ArrayList<>();
    for (int i = 0; i < symbols.size(); i++) {
      ReadableName readable = Demangler.demangle(symbols.get(i));
      String actual = readable.name() + readable.signature();
      String expected = whole.get(i).replaceFirst(" \\[clone .*", "");
      boolean afterResult =
          !expected.startsWith(names.get(i))
              && readable.name().equals(names.get(i))
              && expected.endsWith(actual);
      boolean beyondCxxfilt = expected.equals(symbols.get(i));
      if (!expected.equals(actual) && !afterResult && !beyondCxxfilt) {
        disagreements.add(symbols.get(i) + " is " + expected + ", not " + actual);
      }
    }
    return disagreements;
  }

  private static List<String> mangledIn(Path file, String... options) throws Exception {
    return Tools.symbols(file, options).keySet().stream()
        .filter(name -> name.startsWith("_Z"))
        .map(name -> name.split("@", 2)[0])
        .sorted()
        .toList();
  }

  private static Set<Path> everyLibjvm() throws Exception {
    Set<Path> found = new HashSet<>();
    for (String home : Tools.run("../scripts/find-jdk", "--all")) {
      for (String folder : List.of("lib/server", "jre/lib/amd64/server")) {
        Path libjvm = Path.of(home, folder, "libjvm.so");
        if (Files.exists(libjvm)) {
          found.add(libjvm.toRealPath());
        }
      }
    }
    assertThat(found).contains(Tools.libjvm().toRealPath());
    return found;
  }
}
