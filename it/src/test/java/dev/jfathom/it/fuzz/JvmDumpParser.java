package dev.jfathom.it.fuzz;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.loaded.Image;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.process.inspect.CoreThreads;
import dev.jfathom.process.inspect.ThreadSource;
import dev.jfathom.process.replay.MemoryExcerpt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * All that a dump reads in a JVM: threads, objects and locks. The input is {@link Patches} to a
 * core, which differs from run to run, so only Jazzer uses this.
 */
final class JvmDumpParser implements Parser {
  private static final int EXAMPLES = 64;

  private final CoreThreads core;
  private final long[] lines;

  /** To open the libraries anew for each input would take most of the time. */
  private final Map<Mapping, Image> images = new HashMap<>();

  JvmDumpParser(Path folder) throws IOException {
    try (Running waits = Cores.startWaits(List.of(), Jdk.current(), folder)) {
      core = new CoreThreads(Cores.byGcore(waits, folder), Path.of("/"));
    }
    CoreParser.dump(new Changed(core.memory()));
    Set<Long> read = new TreeSet<>();
    CoreParser.dump(
        new Changed((address, into, offset, length) -> {
          read.add(address & -MemoryExcerpt.LINE_SIZE);
          return core.memory().read(address, into, offset, length);
        }));
    lines = read.stream().mapToLong(Long::longValue).toArray();
  }

  @Override
  public List<byte[]> examples() {
    return IntStream.range(0, EXAMPLES).mapToObj(i -> Patches.random(8 * (i + 1), i)).toList();
  }

  @Override
  public boolean read(byte[] input) throws IOException {
    return CoreParser.dump(new Changed(Patches.apply(input, lines, core.memory())))
        .contains("sleeper");
  }

  /** The core with other memory. */
  private final class Changed implements ThreadSource, ImageSource {
    private final Memory memory;

    Changed(Memory memory) {
      this.memory = memory;
    }

    @Override
    public int pid() {
      return core.pid();
    }

    @Override
    public String program() {
      return core.program();
    }

    @Override
    public Architecture architecture() {
      return core.architecture();
    }

    @Override
    public Memory memory() {
      return memory;
    }

    @Override
    public ImageSource images() {
      return this;
    }

    @Override
    public List<OsThread> threads() {
      return core.threads();
    }

    @Override
    public Capture capture(OsThread thread, Registers registers, Runnable copy) {
      return core.capture(thread, registers, copy);
    }

    @Override
    public boolean isLive() {
      return false;
    }

    @Override
    public void close() {}

    @Override
    public List<Mapping> mappings() {
      return core.images().mappings();
    }

    @Override
    public List<StoredFile> candidates(Mapping mapping) {
      return core.images().candidates(mapping);
    }

    @Override
    public List<FileTree> debugRoots() {
      return List.of();
    }

    @Override
    public Image image(Mapping code, Supplier<Image> search) {
      return images.computeIfAbsent(code, _ -> search.get());
    }
  }
}
