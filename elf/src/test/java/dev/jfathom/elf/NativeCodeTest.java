package dev.jfathom.elf;

import static dev.jfathom.elf.LiveProcess.BY_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.SteppedProgram.Walk;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.testing.Tools;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which file is chosen for a mapping, and how that choice follows changes in the process. */
@Tag("external")
class NativeCodeTest {
  private static final String PLUGIN =
      """
      __attribute__((noipa)) static int NAME(void) { return 1; }
      int enter(void) { return NAME() + 1; }
      """;

  @TempDir static Path shared;
  private static Path program;
  @TempDir Path directory;

  @BeforeAll
  static void build() throws Exception {
    program = SteppedProgram.build(shared.resolve("stepped"));
  }

  @Test
  void findsWhatTheLoaderFindsFromFileOrMemory() throws Exception {
    long expected =
        SymbolLookup.libraryLookup(Tools.libjvm(), Arena.global())
            .findOrThrow("gHotSpotVMStructs")
            .address();
    long pid = ProcessHandle.current().pid();
    try (LiveProcess withFiles = new LiveProcess(pid, BY_PATH);
        LiveProcess without = new LiveProcess(pid, _ -> List.of())) {
      for (LiveProcess self : List.of(withFiles, without)) {
        NativeCode code = new NativeCode(X86_64.INSTANCE, self, self, new Binaries());

        assertThat(module(code, "libjvm.so").addressOf("gHotSpotVMStructs")).hasValue(expected);
        assertThat(code.modules())
            .extracting(NativeModule::fileName)
            .contains("[vdso]")
            .doesNotContain("", "modules");
      }
    }
  }

  @Test
  void namesCppInALibraryThatIsLoadedLater() throws Exception {
    String source =
        """
        namespace shapes { template <class T> struct Box { T size(int, char *) const; }; }
        template <class T> __attribute__((noipa)) T shapes::Box<T>::size(int n, char *) const {
          return n;
        }
        extern "C" int enter() { return shapes::Box<long>().size(1, 0) + 1; }
        """;
    Path library = Tools.library(directory.resolve("libcpp.so"), source, "-xc++");
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      String size = "shapes::Box<long>::size";
      String signature = "(int, char*) const";

      assertThat(target.walkEveryInstruction(library.toString()))
          .extracting(walk -> walk.frames().getFirst().withoutAddress())
          .contains(
              Frame.of(FrameKind.NATIVE, new Routine("libcpp.so", "enter", "", "")),
              Frame.of(FrameKind.CPP, new Routine("libcpp.so", size + "@plt", signature, "")),
              Frame.of(FrameKind.CPP, new Routine("libcpp.so", size, signature, "")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Wl,--build-id", "-Wl,--build-id=none"})
  void skipsCandidatesThatAreNotTheMappedFile(String flag) throws Exception {
    Path right = plugin("right.so", "right", flag);
    Path wrong = plugin("wrong.so", "wrong", flag, "-O0");
    Path text = Files.writeString(directory.resolve("text"), "no ELF file");
    Path fifo = directory.resolve("fifo");
    Tools.run("mkfifo", fifo.toString());
    Path missing = directory.resolve("missing");
    try (SteppedProgram target =
        new SteppedProgram(
            program, m -> List.of(missing, fifo, directory, text, wrong, Path.of(m.path())))) {
      assertThat(stacks(target, right)).contains("right enter scenario main");
    }
  }

  @Test
  void functionsOfAStrippedLibraryKeepTheirBuildIdAndAddress() throws Exception {
    Path library = plugin("lib.so", "hidden", "-Wl,--build-id=0x0123456789abcdef");
    Map<String, Long> symbols = Tools.symbols(library);
    Tools.run("strip", library.toString());
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      List<Routine> routines =
          target.walkEveryInstruction(library.toString()).stream()
              .flatMap(walk -> walk.frames().stream())
              .map(Frame::routine)
              .filter(routine -> routine.owner().equals("lib.so"))
              .distinct()
              .toList();

      assertThat(routines)
          .map(routine -> routine.name() + "@" + routine.start())
          .containsExactlyInAnyOrder("enter@" + symbols.get("enter"), "@" + symbols.get("hidden"));
      assertThat(routines).extracting("address.segment.buildId").containsOnly("0123456789abcdef");
    }
  }

  @Test
  void memoryAloneGivesUnwindTablesAndExportedNames() throws Exception {
    try (SteppedProgram target = new SteppedProgram(program, _ -> List.of())) {
      List<Walk> walks = target.walkEveryInstruction(plugin("lib.so", "hidden").toString());

      assertThat(walks).allMatch(walk -> walk.reason() == StopReason.ROOT && !walk.guessed());
      assertThat(walks)
          .extracting(walk -> walk.names().subList(0, 3))
          .contains(List.of("lib.so", "enter", "stepped"));
    }
  }

  @Test
  void forgetsALibraryThatAnotherReplacedUnderTheSameNameAndInode() throws Exception {
    Path library = plugin("lib.so", "first", "-Wl,--build-id");
    Path other = plugin("other.so", "other");
    Path second = plugin("second.so", "second", "-Wl,--build-id");
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      assertThat(stacks(target, library)).contains("first enter scenario main");
      NativeModule before = module(target.code, "lib.so");
      NativeModule libc = module(target.code, "libc.so.6");
      target.stepUnseen(other.toString());
      Files.write(library, Files.readAllBytes(second));

      assertThat(stacks(target, library))
          .contains("second enter scenario main")
          .doesNotContain("first enter scenario main");
      assertThat(target.code.modules()).contains(before, libc);
      assertThat(stacks(target, other)).contains("other enter scenario main");
      assertThat(target.code.modules()).doesNotContain(before).contains(libc);
    }
  }

  @Test
  void walksAfterTheProcessHasExited() throws Exception {
    Path wrong = plugin("wrong.so", "wrong");
    try (SteppedProgram target =
        new SteppedProgram(program, m -> List.of(wrong, Path.of(m.path())))) {
      StackSnapshot snapshot = target.step("calls").getFirst();
      target.exit();
      target.code.refresh();

      assertThat(target.walk(snapshot).names()).startsWith("scenario", "main").endsWith("_start");
    }
  }

  @Test
  void survivesAFileThatIsTruncatedWhileMapped() throws Exception {
    Path copy = Files.copy(program, directory.resolve("copy"));
    try (SteppedProgram target =
        new SteppedProgram(program, m -> List.of(copy, Path.of(m.path())))) {
      List<StackSnapshot> snapshots = target.step("calls");
      assertThat(module(target.code, "stepped").addressOf("main")).isPresent();
      Files.write(copy, new byte[0]);

      assertThat(target.walk(snapshots.getFirst()).names()).startsWith("stepped");
    }
  }

  /** The loader first maps a file's whole span like its first segment, and then the others. */
  @Test
  void aModuleSeenHalfMappedComesRight() throws Exception {
    Path file = plugin("lib.so", "hidden", "-Wl,-z,noseparate-code");
    FakeProcess process = new FakeProcess(file, Files.readAllBytes(file));
    Mapping whole = process.mappings.getFirst();
    byte[] image = process.memory;
    process.memory = new byte[image.length];
    NativeCode code = new NativeCode(X86_64.INSTANCE, process, process, new Binaries());
    NativeModule module = module(code, "lib.so");
    assertThat(module.addressOf("enter")).isEmpty();

    long split = whole.start() + 4096;
    process.memory = image;
    process.mappings =
        List.of(
            new Mapping(whole.start(), split, true, 0, whole.inode(), whole.path()),
            new Mapping(split, whole.end(), false, 0, whole.inode(), whole.path()));
    code.refresh();

    assertThat(code.modules()).containsExactly(module);
    assertThat(module.addressOf("enter"))
        .hasValue(whole.start() + Tools.symbols(file).get("enter"));
  }

  private Path plugin(String fileName, String function, String... flags) throws Exception {
    return Tools.library(directory.resolve(fileName), PLUGIN.replace("NAME", function), flags);
  }

  private static List<String> stacks(SteppedProgram target, Path library) throws Exception {
    return target.walkEveryInstruction(library.toString()).stream().map(Walk::aboveMain).toList();
  }

  private static NativeModule module(NativeCode code, String fileName) {
    return code.modules().stream()
        .filter(module -> module.fileName().equals(fileName))
        .findFirst()
        .orElseThrow();
  }
}
