package dev.jfathom.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.elf.demangle.Demangler;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The demangler. The input is a symbol. */
final class NameParser implements Parser {
  private static final List<String> RARE =
      List.of(
          "_ZN29_$LT$a..B$u20$as$u20$c..D$GT$3fmt17h0123456789abcdefE.llvm.7",
          "_ZZ4mainENKUlT_E0_clIiEEDaS_.constprop.0",
          "_Z1fIiEDTplfp_cvT_Li1EES0_PA3_iM1AFvvE",
          "_Z1gIJicEEvDpRKT_");

  /** Between them they have every production of Rust's v0 mangling. */
  private static final List<String> RUST =
      List.of(
          "_RNCNvMs_Cs1a_1aINtB6_u9Gre_6ka8iTShAlj4_EE1f0B6_",
          "_RNvXC1aFG0_UKCRL1_hQL0_eEOPzNtC1b1T1f",
          "_RINvYuNtC1b1T1fDG_INtC1c2FnL0_Ep6OutputhB4_EL_E",
          "_RINvC1a1fKRe68220a_KQAh1_pEKTb1_EKVNtC1a1PS1xln5_1yce4_EWhORh1_h9_NEE");

  /** Rust symbols are repeated, since there are far fewer of them than C++ symbols. */
  private static final int RUST_COPIES = 25;

  /** Only one C++ symbol in this many is used, so that each is damaged several times. */
  private static final int ONE_IN = 16;

  @Override
  public List<byte[]> examples() {
    Machine.requireProgram("g++");
    String script = "nm -D --format=just-symbols \"$(g++ -print-file-name=libstdc++.so.6)\"";
    Stream<String> common =
        Command.of("sh", "-c", script)
            .with("LC_ALL", "C")
            .run()
            .succeeded()
            .stdout()
            .lines()
            .filter(symbol -> symbol.startsWith("_Z") && symbol.hashCode() % ONE_IN == 0)
            .map(symbol -> symbol.replaceFirst("@.*", ""));
    Stream<String> rust = Collections.nCopies(RUST_COPIES, RUST).stream().flatMap(List::stream);
    return Stream.of(RARE.stream(), rust, common)
        .flatMap(names -> names)
        .map(name -> name.getBytes(ISO_8859_1))
        .toList();
  }

  @Override
  public boolean read(byte[] input) {
    String symbol = new String(input, ISO_8859_1);
    return Demangler.demangle(symbol).isCpp();
  }
}
