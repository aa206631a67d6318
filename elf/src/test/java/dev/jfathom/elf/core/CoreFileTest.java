package dev.jfathom.elf.core;

import static dev.jfathom.elf.core.CoreBuilder.CODE;
import static dev.jfathom.elf.core.CoreBuilder.DATA;
import static dev.jfathom.elf.core.CoreBuilder.READ;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Segment;
import dev.jfathom.elf.testing.Tools;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Uses synthetic cores to test cases that real ones seldom show. The module {@code it} reads real
 * ones.
 */
class CoreFileTest {
  private static final int PAGE = 4096;
  private static final long BASE = 0x7f00_0000_0000L;
  private static final byte[] LEFT_OUT = {};
  private static final String LIBRARY = "/lib/libone.so";

  @TempDir Path root;

  @Test
  void tellsThreadsAndTheFatalSignalOfTheFirst() throws IOException {
    CoreBuilder crash = new CoreBuilder().thread(7, 0x10, 0x20).signal(11, 1, 0xbad);
    try (CoreFile core = open(crash.thread(5, 0x30, 0x40).signal(6, -6, 5))) {
      assertThat(core.threads())
          .map(t -> List.of((long) t.id(), t.registers().pc(), t.registers().sp()))
          .containsExactly(List.of(7L, 0x10L, 0x20L), List.of(5L, 0x30L, 0x40L));
      assertThat(core.fatalSignal())
          .contains(new Signal("SIGSEGV", OptionalLong.of(0xbad), OptionalInt.empty()));
    }
    try (CoreFile killed = open(oneThread().signal(11, 0, 42))) {
      assertThat(killed.fatalSignal())
          .contains(new Signal("SIGSEGV", OptionalLong.empty(), OptionalInt.of(42)));
    }
    try (CoreFile stoppedByGdb = open(oneThread().signal(19, 0x80, 0))) {
      assertThat(stoppedByGdb.fatalSignal()).isEmpty();
    }
  }

  @Test
  void readsBeyondEightGigabytes() throws IOException {
    long size = 9L << 30;
    CoreBuilder large = oneThread().sparseMemory(BASE, size, bytes("end"));
    try (CoreFile core = open(large.memory(BASE + size, PAGE, DATA, bytes("next")))) {
      assertThat(text(core, BASE + size - 4, 100)).isEqualTo("\0endnext");
    }
  }

  @Test
  void countsSegmentsBeyondSixteenBitsEvenIfTheCountIsCutOff() throws IOException {
    CoreBuilder many = oneThread();
    for (long i = 0; i < 70_000; i++) {
      many.memory(BASE + i * PAGE, PAGE, DATA, i < 69_999 ? LEFT_OUT : bytes("last"));
    }
    Path path = many.write(root.resolve("core"));
    for (int cut : new int[] {0, CoreBuilder.SECTION_HEADER_SIZE}) {
      try (CoreFile core = open(cutBy(cut, path))) {
        assertThat(text(core, BASE + 69_999L * PAGE, 10)).isEqualTo("last");
      }
    }
  }

  @Test
  @Tag("external")
  void takesLeftOutPagesOnlyFromTheSameLibrary() throws Exception {
    Path library = compile("one");
    Path path = withLibrary(library, true).write(root.resolve("core"));
    long constant = BASE + Tools.symbols(library).get("constant");
    try (CoreFile core = open(path)) {
      assertThat(text(core, constant, 3)).isEqualTo("one");
      assertThat(core.candidates(code(core)))
          .extracting(file -> file.bytes().byteSize())
          .containsExactly(Files.size(library));
      assertThat(core.warnings()).isEmpty();
    }
    compile("two");
    try (CoreFile core = open(path)) {
      assertThat(text(core, constant, 3)).isEmpty();
      assertThat(core.candidates(code(core))).isEmpty();
      assertThat(core.warnings()).singleElement().asString().contains("not used", LIBRARY);
    }
    Files.delete(library);
    try (CoreFile core = open(path)) {
      assertThat(text(core, constant, 3)).isEmpty();
      assertThat(core.warnings()).singleElement().asString().contains("missing", LIBRARY);
    }
  }

  @Test
  @Tag("external")
  void saysWhenALibraryCannotBeChecked() throws Exception {
    try (CoreFile core = open(withLibrary(compile("one"), false))) {
      assertThat(core.warnings()).singleElement().asString().contains("unchecked", LIBRARY);
    }
  }

  @Test
  @Tag("external")
  void doesNotMakeUpForLostDataFromTheFile() throws Exception {
    Path library = compile("one");
    Path path = withLibrary(library, true).write(root.resolve("core"));
    long variable = BASE + Tools.symbols(library).get("variable");
    try (CoreFile core = open(path)) {
      assertThat(text(core, variable, 3)).isEqualTo("xxx");
    }
    try (CoreFile core = open(cutBy(PAGE, path))) {
      assertThat(text(core, variable, 3)).isEmpty();
      assertThat(core.warnings()).singleElement().asString().contains("truncated");
    }
  }

  @Test
  void knowsADataFileByThePagesThatTheCoreHolds() throws IOException {
    byte[] archive = noise(1, 2 * PAGE);
    byte[] inUse = Arrays.copyOf(archive, PAGE);
    Arrays.fill(inUse, 0, PAGE / 2, (byte) 1);
    Path path =
        oneThread()
            .memory(BASE, PAGE, DATA, inUse)
            .file(BASE, 2 * PAGE, 0, "/../classes.jsa")
            .write(root.resolve("core"));
    Path file = Files.write(root.resolve("classes.jsa"), archive);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    try (CoreFile core = open(path)) {
      assertThat(bytes(text(core, BASE + PAGE, 2 * PAGE)))
          .isEqualTo(Arrays.copyOfRange(archive, PAGE, 2 * PAGE));
      assertThat(core.warnings()).isEmpty();
    }
    Files.setLastModifiedTime(path, FileTime.fromMillis(0));
    try (CoreFile core = open(path)) {
      Files.write(file, archive);
      assertThat(text(core, BASE + PAGE, 1)).isNotEmpty();
      assertThat(core.warnings()).singleElement().asString().contains("unchecked", "classes.jsa");
    }
    Files.write(file, noise(2, 2 * PAGE));
    try (CoreFile core = open(path)) {
      assertThat(core.warnings()).as("before the file is needed").isEmpty();
      assertThat(text(core, BASE + PAGE, 1)).isEmpty();
      assertThat(core.warnings()).singleElement().asString().contains("not used", "classes.jsa");
    }
  }

  @Test
  void refusesWhatIsNoUsableCore() throws IOException {
    byte[] core = Files.readAllBytes(oneThread().write(root.resolve("core")));
    byte[] riscv = core.clone();
    riscv[18] = (byte) 243;
    byte[] x32 = Arrays.copyOf(Arrays.copyOf(core, 24), 64);
    x32[4] = 1;

    assertRefused(root.resolve("absent"), "there is no core file");
    assertRefused(root, "regular file");
    assertRefused(Tools.libjvm(), "a program or library");
    assertRefused(Files.write(root.resolve("empty"), LEFT_OUT), "is no core file");
    assertRefused(Files.write(root.resolve("noise"), noise(1, PAGE)), "is no core file");
    assertRefused(Files.write(root.resolve("stub"), Arrays.copyOf(core, 200)), "truncated");
    assertRefused(Files.write(root.resolve("riscv"), riscv), "ELF machine 243, 64-bit");
    assertRefused(Files.write(root.resolve("x32"), x32), "ELF machine 62, 32-bit");
  }

  @Test
  @Tag("external")
  void readsOrRefusesADamagedCore() throws Exception {
    Path path = withLibrary(compile("one"), true).signal(11, 1, 0).write(root.resolve("core"));
    byte[] sound = Files.readAllBytes(path);
    Random random = new Random(1);
    int opened = 0;
    for (int round = 0; round < 500; round++) {
      byte[] damaged = sound.clone();
      for (int i = 0; i < 6; i++) {
        damaged[random.nextInt(2000)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
      }
      try (CoreFile core = open(Files.write(path, damaged))) {
        core.mappings().forEach(mapping -> text(core, mapping.start(), 8 * PAGE));
        assertThat(core.commandLine()).isNotEmpty();
        assertThat(core.warnings()).hasSizeLessThan(6);
        opened++;
      } catch (SetupException refused) {
        assertThat(refused).hasMessageContaining(path.toString());
      }
    }
    assertThat(opened).isBetween(250, 499);
  }

  private static CoreBuilder oneThread() {
    return new CoreBuilder().thread(1, 0, 0);
  }

  private Path compile(String text) throws Exception {
    Files.createDirectories(root.resolve("lib"));
    String source = "const char constant[] = \"%s\"; char variable[] = \"old\";".formatted(text);
    return Tools.library(Path.of(root + LIBRARY), source, "-Wl,--build-id,-z,separate-code");
  }

  /** Dumps a library as the kernel does: its changed data, and optionally its first page. */
  private static CoreBuilder withLibrary(Path library, boolean firstPage) throws IOException {
    CoreBuilder core = oneThread();
    for (Segment segment : ElfFile.map(library).segments()) {
      if (segment.type() == Segment.LOAD) {
        long start = segment.address() & -PAGE;
        int size = (int) ((segment.address() + segment.fileSize() + PAGE - 1 & -PAGE) - start);
        byte[] dumped = LEFT_OUT;
        if (segment.isWritable()) {
          dumped = firstPage ? bytes("x".repeat(size)) : LEFT_OUT;
        } else if (start == 0 && firstPage) {
          dumped = Arrays.copyOf(Files.readAllBytes(library), PAGE);
        }
        core.memory(BASE + start, size, segment.isCode() ? CODE : READ, dumped);
        core.file(BASE + start, size, segment.offset() & -PAGE, LIBRARY);
      }
    }
    return core;
  }

  private void assertRefused(Path path, String reason) {
    assertThatThrownBy(() -> open(path))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll(path.toString(), reason);
  }

  private CoreFile open(CoreBuilder builder) throws IOException {
    return open(builder.write(root.resolve("core")));
  }

  private CoreFile open(Path path) {
    return CoreFile.open(path, root, _ -> false);
  }

  private static Mapping code(CoreFile core) {
    return core.mappings().stream().filter(Mapping::executable).findFirst().orElseThrow();
  }

  private static Path cutBy(int bytes, Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path, WRITE)) {
      file.truncate(file.size() - bytes);
    }
    return path;
  }

  private static String text(CoreFile core, long address, int length) {
    byte[] bytes = new byte[length];
    return new String(bytes, 0, core.read(address, bytes, 0, length), ISO_8859_1);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static byte[] noise(int seed, int size) {
    byte[] noise = new byte[size];
    new Random(seed).nextBytes(noise);
    return noise;
  }
}
