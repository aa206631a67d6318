package dev.jfathom.elf.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.LocalFiles;
import dev.jfathom.elf.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("external")
class SymbolsTest {
  private static final Pattern PLT_LABEL = Pattern.compile("([0-9a-f]+) <(.+)@plt>:");
  private static final Pattern SIZED_FUNCTION = Pattern.compile("(\\w+) (\\w+) [Tt] (.+)");

  @TempDir Path directory;
  private Map<String, Long> addresses;

  @ParameterizedTest
  @ValueSource(strings = {"-m64", "-m32"})
  void namesOnlyWhatASymbolCovers(String flag) throws Exception {
    Symbols symbols = open(build(flag));

    assertThat(nameAt(symbols, "private_function", 3)).isEqualTo("private_function");
    assertThat(nameAt(symbols, "__internal_alias", 1)).isEqualTo("friendly");
    assertThat(nameAt(symbols, "outer", 1)).isEqualTo("inner");
    assertThat(nameAt(symbols, "outer", 2)).isEqualTo("outer");
    assertThat(nameAt(symbols, "outer", 3)).isNull();
    assertThat(nameAt(symbols, "sizeless", 0)).isEqualTo("sizeless");
    assertThat(nameAt(symbols, "sizeless", 1)).isNull();
    assertThat(nameAt(symbols, "exported_data", 0)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"-m64, gnu", "-m64, sysv", "-m32, gnu", "-m32, sysv"})
  void findsAddressesByName(String width, String hashStyle) throws Exception {
    Symbols symbols = open(build(width, "-Wl,--hash-style=" + hashStyle));

    for (String name : List.of("exported_data", "friendly", "friendly_but_longer", "outer")) {
      assertThat(symbols.exportedAddressOf(name)).hasValue(addresses.get(name));
    }
    assertThat(symbols.exportedAddressOf("private_data")).isEmpty();
    assertThat(symbols.addressOf("private_data")).hasValue(addresses.get("private_data"));
    assertThat(symbols.addressOf("imported")).isEmpty();
    assertThat(symbols.addressOf("friend")).isEmpty();
  }

  @Test
  void findsTheDefaultVersionOfEveryExportOfLibc() throws Exception {
    Path libc = Tools.systemLibrary("libc.so.6");
    Symbols symbols = open(libc);
    List<String[]> exports =
        Tools.run("nm", "-D", libc.toString()).stream()
            .filter(line -> line.matches("\\w+ [TWi] .*@@.*"))
            .map(line -> line.split(" |@@", -1))
            .toList();

    assertThat(exports).hasSizeGreaterThan(1000);
    for (String[] export : exports) {
      assertThat(symbols.addressOf(export[2])).hasValue(Long.parseLong(export[0], 16));
    }
    assertThat(symbols.at(symbols.addressOf("__libc_free").getAsLong()).name()).isEqualTo("free");
  }

  @Test
  void namesTheLastByteOfEveryFunctionOfLibjvm() throws Exception {
    Symbols symbols = open(Tools.libjvm());
    List<Matcher> functions =
        Tools.run("nm", "-S", Tools.libjvm().toString()).stream()
            .map(SIZED_FUNCTION::matcher)
            .filter(Matcher::matches)
            .toList();
    Tools.require(!functions.isEmpty(), "a libjvm.so with symbols");
    Set<Symbol> listed =
        Set.copyOf(
            functions.stream()
                .map(line -> new Symbol(line.group(3), Long.parseLong(line.group(1), 16), false))
                .toList());

    for (Matcher function : functions) {
      long start = Long.parseLong(function.group(1), 16);
      Symbol symbol = symbols.at(start + Long.parseLong(function.group(2), 16) - 1);
      assertThat(listed.contains(symbol) && symbol.address() == start)
          .as("%s for %s", symbol, function.group())
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-m64", "-m32", "-m64 -Wl,-z,ibtplt", "-m32 -Wl,-z,ibtplt,-z,now"})
  void namesPltEntriesAsObjdumpDoes(String flags) throws Exception {
    assertThat(comparePlt(build(flags.split(" ", -1)))).contains("imported", "imported_by_address");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-m64", "-m32"})
  void namesTheLazyHalfOfASplitPltEntry(String width) throws Exception {
    Path file = build(width, "-Wl,-z,ibtplt,-z,lazy");
    long afterHeader = ElfFile.map(file).section(".plt").address() + 16;

    assertThat(open(file).at(afterHeader)).isEqualTo(new Symbol("imported", afterHeader, true));
    assertThat(open(file).at(afterHeader - 1)).isNull();
  }

  @Test
  void namesPltEntriesForIndirectFunctions() throws Exception {
    assertThat(comparePlt(Tools.systemLibrary("libc.so.6"))).contains("strlen");
  }

  @Test
  void aStrippedFileKeepsItsExportedNames() throws Exception {
    Symbols symbols = open(strip(build()));

    assertThat(nameAt(symbols, "friendly", 1)).isEqualTo("friendly");
    assertThat(nameAt(symbols, "private_function", 1)).isNull();
  }

  @Test
  void readsTheDebugFileWithTheSameBuildId() throws Exception {
    Path other = Files.move(build("-O0"), directory.resolve("other.so"));
    Path library = build();
    String id = BuildId.of(ElfFile.map(library)).hex();
    List<Path> roots = List.of(directory.resolve("target"), directory.resolve("host"));
    installDebugFile(other, roots.get(0), id);
    installDebugFile(library, roots.get(1), id);
    Symbols symbols = openWith(strip(library), roots);

    assertThat(Tools.run("readelf", "-n", library.toString())).anyMatch(line -> line.endsWith(id));
    assertThat(nameAt(symbols, "private_function", 1)).isEqualTo("private_function");
    assertThat(symbols.addressOf("private_function")).hasValue(addresses.get("private_function"));
  }

  @ParameterizedTest
  @CsvSource({"sha1, lib", "none, lib", "none, lib/.debug", "none, usr/lib/debug/lib"})
  void readsTheDebugFileThatALinkNames(String buildId, String folder) throws Exception {
    Path other = Files.move(build("-O0"), directory.resolve("other.so"));
    Path library = build("-Wl,--build-id=" + buildId);
    Path debug = Files.createDirectories(directory.resolve(folder)).resolve("lib.debuginfo");
    Tools.run("objcopy", "--only-keep-debug", library.toString(), debug.toString());
    Tools.run("objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, library.toString());

    assertThat(openWith(library, List.of(directory)).addressOf("private_function"))
        .hasValue(addresses.get("private_function"));
    Tools.run("objcopy", "--only-keep-debug", other.toString(), debug.toString());
    assertThat(openWith(library, List.of(directory)).addressOf("private_function")).isEmpty();
  }

  @Test
  void readsMiniDebugInfo() throws Exception {
    Symbols symbols = open(Tools.withMiniDebugInfo(build(), "private_function"));

    assertThat(nameAt(symbols, "private_function", 1)).isEqualTo("private_function");
    assertThat(nameAt(symbols, "friendly", 1)).isEqualTo("friendly");
  }

  /** Returns the names. objdump has none for an indirect function, so those are not compared. */
  private static List<String> comparePlt(Path file) throws Exception {
    Symbols symbols = open(file);
    List<String> names = new ArrayList<>();
    for (String line :
        Tools.run("objdump", "-d", "-j.plt", "-j.plt.sec", "-j.plt.got", file.toString())) {
      Matcher label = PLT_LABEL.matcher(line);
      if (label.matches()) {
        long start = Long.parseLong(label.group(1), 16);
        Symbol entry = symbols.at(start + 7);
        if (!label.group(2).startsWith("*ABS*")) {
          assertThat(entry).isEqualTo(new Symbol(label.group(2), start, true));
        }
        names.add(entry == null ? "" : entry.name());
      }
    }
    return names;
  }

  private Path build(String... flags) throws Exception {
    List<String> all = new ArrayList<>(List.of("-nostdlib", "-Wl,--build-id"));
    all.addAll(List.of(flags));
    Path library =
        Tools.library(
            directory.resolve("lib.so"), Tools.resource("library.c"), all.toArray(String[]::new));
    addresses = Tools.symbols(library);
    return library;
  }

  private static void installDebugFile(Path file, Path root, String id) throws Exception {
    Path folder = root.resolve("usr/lib/debug/.build-id/" + id.substring(0, 2));
    Path debug = Files.createDirectories(folder).resolve(id.substring(2) + ".debug");
    Tools.run("objcopy", "--only-keep-debug", file.toString(), debug.toString());
  }

  private static Path strip(Path file) throws Exception {
    Tools.run("objcopy", "--strip-all", file.toString());
    return file;
  }

  private static Symbols openWith(Path file, List<Path> roots) throws Exception {
    List<FileTree> trees = roots.stream().<FileTree>map(LocalFiles::new).toList();
    return new Symbols(
        new Binary(ElfFile.map(file)), new DebugFiles(trees, "/lib/"), new Binaries());
  }

  private static Symbols open(Path file) throws Exception {
    return openWith(file, List.of());
  }

  private String nameAt(Symbols symbols, String base, int offset) {
    Symbol symbol = symbols.at(addresses.get(base) + offset);
    return symbol == null ? null : symbol.name();
  }
}
