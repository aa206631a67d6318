package dev.jfathom.it.fuzz;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Small libraries for each CPU, with each kind of symbol table and unwind table. */
final class Libraries {
  /** A function that each of them has. */
  static final String FUNCTION = "outer";

  private static final Path SOURCE = Examples.FOLDER.resolve("library.c");
  private static final Path RARE_INSTRUCTIONS =
      Project.ROOT.resolve("elf/src/test/resources/dev/jfathom/elf/testing/opcodes.s");

  /** Small pages leave no padding for damage to fall into, and make offsets equal addresses. */
  private static final List<String> COMMON =
      List.of(
          "-O2",
          "-shared",
          "-fPIC",
          "-nostdlib",
          "-Wl,-z,max-page-size=16,-z,common-page-size=16,-z,norelro");

  private static final List<Object> DEBUG_FRAME =
      List.of(
          "-g1",
          "-fno-asynchronous-unwind-tables",
          "-fno-unwind-tables",
          "-fdebug-prefix-map=" + Examples.FOLDER + "=.");

  private static List<byte[]> built;

  private Libraries() {}

  static synchronized List<byte[]> all(Path folder) throws IOException {
    if (built == null) {
      List<byte[]> files = new ArrayList<>();
      Path file = folder.resolve("lib.so");
      files.add(compile("x86_64-linux-gnu", file, RARE_INSTRUCTIONS, "-Wl,--no-eh-frame-hdr"));
      files.add(compile("x86_64-linux-gnu", file, "-Wl,--build-id"));
      files.add(withSymbolsElsewhere(file));
      files.add(compile("i686-linux-gnu", file, "-Wl,--hash-style=sysv"));
      files.add(compile("aarch64-linux-gnu", file, "-mbranch-protection=standard"));
      files.add(compile("arm-linux-gnueabihf", file, "-funwind-tables"));
      files.add(compile("arm-linux-gnueabihf", file, DEBUG_FRAME));
      built = files;
    }
    return built;
  }

  private static byte[] compile(String cpu, Path file, Object... flags) throws IOException {
    Machine.requireProgram(cpu + "-gcc");
    Command.of(cpu + "-gcc", COMMON, List.of(flags), "-o", file, SOURCE.getFileName())
        .in(Examples.FOLDER)
        .run()
        .succeeded();
    return Files.readAllBytes(file);
  }

  /** In {@code .gnu_debugdata}, and by a debug link. */
  private static byte[] withSymbolsElsewhere(Path file) throws IOException {
    String script =
        """
        set -e
        x86_64-linux-gnu-objcopy --only-keep-debug lib.so lib.debug
        xz -0 -k lib.debug
        x86_64-linux-gnu-objcopy --strip-all --add-gnu-debuglink=lib.debug \
          --add-section=.gnu_debugdata=lib.debug.xz lib.so
        """;
    Machine.requireProgram("xz");
    Command.of("sh", "-c", script).in(file.getParent()).run().succeeded();
    return Files.readAllBytes(file);
  }
}
