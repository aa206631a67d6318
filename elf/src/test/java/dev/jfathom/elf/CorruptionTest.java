package dev.jfathom.elf;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Section;
import dev.jfathom.elf.testing.Tools;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damaged files, on disk and in memory, throw nothing and allocate within bounds. */
class CorruptionTest {
  private static final int SEEDS = 600;
  private static final long MAX_ALLOCATION = 64 << 20;
  private static final byte[] EDGE_VALUES = {0, 1, 0x7f, (byte) 0x80, (byte) 0xff};

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "-m64, '-Wl,--build-id', false",
    "-m32, '-Wl,--hash-style=sysv', false",
    "-m64, '-Wl,--no-eh-frame-hdr', true"
  })
  void nothingEscapes(String width, String flag, boolean miniDebugInfo) throws Exception {
    // Small pages leave no padding for the damage to fall into, and make offsets equal addresses.
    Path file =
        Tools.library(
            directory.resolve("lib.so"),
            Tools.resource("library.c"),
            "-nostdlib",
            "-Wl,-z,max-page-size=16,-z,common-page-size=16,-z,norelro",
            width,
            flag);
    byte[] intact =
        Files.readAllBytes(miniDebugInfo ? Tools.withMiniDebugInfo(file, "inner") : file);
    Architecture architecture = width.equals("-m32") ? I386.INSTANCE : X86_64.INSTANCE;
    ElfFile elf = ElfFile.of(intact);
    Section text = elf.section(".text");
    long[] code = {elf.section(".plt").offset(), text.offset() + text.size()};
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int stillNamed = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      byte[] damaged = damage(intact, random);
      FakeProcess process =
          new FakeProcess(Files.write(directory.resolve(seed + ".so"), damaged), damaged);
      if (seed % 3 == 0) {
        process.candidates = List.of();
      }
      long before = threads.getCurrentThreadAllocatedBytes();
      stillNamed += exercise(architecture, process, code, random) ? 1 : 0;

      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("seed %d", seed)
          .isLessThan(MAX_ALLOCATION);
    }

    assertThat(stillNamed)
        .as("the damage is neither always fatal nor always harmless")
        .isBetween(SEEDS / 4, SEEDS - 1);
  }

  private static byte[] damage(byte[] intact, Random random) {
    byte[] bytes = intact.clone();
    for (int count = 1 + random.nextInt(30); count > 0; count--) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean()
              ? (byte) random.nextInt()
              : EDGE_VALUES[random.nextInt(EDGE_VALUES.length)];
    }
    return random.nextInt(10) == 0 ? Arrays.copyOf(bytes, 1 + random.nextInt(bytes.length)) : bytes;
  }

  /** Walks from all over the code, and returns whether a known function turned up. */
  private static boolean exercise(
      Architecture architecture, FakeProcess process, long[] range, Random random) {
    NativeCode code = new NativeCode(architecture, process, process);
    code.modules().getFirst().addressOf("exported_data");
    code.modules().getFirst().addressOf("absent");
    FrameTable frames = new FrameTable();
    Walker walker = new Walker(architecture, frames, List.of(new NativeUnwinder(code, frames)));
    StackSnapshot snapshot = new StackSnapshot(architecture);
    random.nextBytes(snapshot.prepareStack(0x1000, 64));
    snapshot.registers().setSp(0x1000);
    snapshot.registers().setFp(0x1010);
    for (long offset = range[0]; offset < range[1]; offset += 1 + random.nextInt(8)) {
      snapshot.registers().setPc(FakeProcess.START + offset);
      walker.walk(snapshot);
    }
    code.refresh();
    return IntStream.range(0, frames.size())
        .anyMatch(id -> frames.get(id).routine().name().equals("friendly"));
  }
}
