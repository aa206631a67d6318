package dev.jfathom.elf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.FileIdentity;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.symbols.Binary;
import dev.jfathom.elf.symbols.Symbol;
import dev.jfathom.elf.testing.Tools;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What two processes share of the files that they map, and what they must not share. */
@Tag("external")
class SharedBinariesTest {
  private static final String SOURCE =
      """
      __attribute__((noipa)) static int honest(void) { return 1; }
      int enter(void) { return honest() + 1; }
      """;

  @TempDir static Path folder;
  private static byte[] library;
  private static byte[] stripped;

  /** The same library with the same build id, in which the function has another name. */
  private static byte[] forged;

  private static long function;

  private final Binaries binaries = new Binaries();

  @BeforeAll
  static void build() throws Exception {
    Path file = Tools.library(folder.resolve("lib.so"), SOURCE, "-Wl,--build-id");
    function = Tools.symbols(file).get("honest");
    library = Files.readAllBytes(file);
    forged = new String(library, ISO_8859_1).replace("honest", "forged").getBytes(ISO_8859_1);
    Tools.run("strip", file.toString());
    stripped = Files.readAllBytes(file);
  }

  @Test
  void aSecondProcessUsesTheIndexesOfTheFirst() {
    assertThat(nameIn(library, stored(library, 1))).isEqualTo("honest");

    // This process's copy of the file is empty, so the name can only come from the shared indexes.
    StoredFile unread = new StoredFile(MemorySegment.NULL, 1, stored(library, 1).identity());
    assertThat(nameIn(library, unread)).isEqualTo("honest");
  }

  @Test
  void anotherFileWithTheSameBuildIdIsNotShared() {
    assertThat(nameIn(forged, stored(forged, 2))).isEqualTo("forged");
    assertThat(nameIn(library, stored(library, 1))).isEqualTo("honest");
  }

  @Test
  void aDebugFileNamesOnlyTheProcessThatHasIt() {
    StoredFile file = stored(stripped, 1);

    assertThat(nameIn(stripped, file, _ -> Optional.of(stored(forged, 2)))).isEqualTo("forged");
    assertThat(nameIn(stripped, file, _ -> Optional.of(stored(library, 3)))).isEqualTo("honest");
    assertThat(nameIn(stripped, file)).isEmpty();
  }

  @Test
  void aFileThatWasRewrittenIsReadAgain() {
    nameIn(library, stored(library, 1));
    FileIdentity later = new FileIdentity(1, 1, forged.length, 1);

    assertThat(nameIn(forged, new StoredFile(MemorySegment.ofArray(forged), 1, later)))
        .isEqualTo("forged");
  }

  @Test
  void onlyRecentlyOpenedFilesAreKept() {
    Binary once = binaries.of(stored(library, 1));
    Binary often = binaries.of(stored(library, 2));
    for (int inode = 3; inode < 1000; inode++) {
      binaries.of(stored(library, inode));
      assertThat(binaries.of(stored(library, 2))).isSameAs(often);
    }

    assertThat(binaries.of(stored(library, 1))).isNotSameAs(once);
  }

  private static StoredFile stored(byte[] bytes, long inode) {
    FileIdentity identity = new FileIdentity(1, inode, bytes.length, 0);
    return new StoredFile(MemorySegment.ofArray(bytes), inode, identity);
  }

  /** The function's name in a new process that has mapped the file; empty if it has none. */
  private String nameIn(byte[] memory, StoredFile file, FileTree... debugRoots) {
    FakeProcess process = new FakeProcess(Path.of("/lib.so"), memory);
    ImageSource images =
        new ImageSource() {
          @Override
          public List<Mapping> mappings() {
            return process.mappings();
          }

          @Override
          public List<StoredFile> candidates(Mapping mapping) {
            return List.of(file);
          }

          @Override
          public List<FileTree> debugRoots() {
            return List.of(debugRoots);
          }
        };
    NativeCode code = new NativeCode(X86_64.INSTANCE, process, images, binaries);
    Symbol symbol = code.modules().getFirst().image().symbolAt(FakeProcess.START + function);
    return symbol == null ? "" : symbol.name();
  }
}
