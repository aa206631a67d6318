package dev.jfathom.elf.core;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.LocalFiles;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.symbols.DebugFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A dead process. Its memory is read from the core, which is mapped and never loaded, and from the
 * files that it had mapped where the core leaves their pages out. Not thread-safe.
 */
public final class CoreFile implements Memory, ImageSource, AutoCloseable {
  private final Arena arena;
  private final Path root;
  private final CoreLayout layout;
  private final CoreNotes notes;
  private final DumpedMemory dumped;
  private final MappedFiles files;
  private final List<String> damage = new ArrayList<>();

  private CoreFile(Path path, Path root, Predicate<String> changes, Arena arena)
      throws IOException {
    this.arena = arena;
    this.root = root;
    MemorySegment bytes = ElfFile.bytesOf(path, arena);
    ElfFile elf = ElfFile.of(bytes);
    layout = layoutOf(elf, path);
    notes = new CoreNotes(elf, bytes.byteSize(), layout);
    noteDamage(path, elf, bytes.byteSize());
    dumped = new DumpedMemory(bytes, elf.segments());
    List<Mapping> steady = notes.files().stream().filter(m -> !changes.test(m.path())).toList();
    files =
        new MappedFiles(
            steady, dumped, new MappedFile.Place(root, Files.getLastModifiedTime(path), arena));
  }

  /**
   * Opens a core that the kernel or {@code gcore} wrote.
   *
   * @param root the folder under which the process's files are found by their paths
   * @param changes selects the files that keep changing, which are never read
   * @throws SetupException if this is no core, or one that cannot be used
   */
  @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
  public static CoreFile open(Path path, Path root, Predicate<String> changes) {
    if (!Files.isDirectory(root)) {
      throw new SetupException(
          "the sysroot " + root + " is not a folder: give the one that stands for / in the core");
    }
    Arena arena = Arena.ofShared();
    try {
      return new CoreFile(path, root, changes, arena);
    } catch (IOException | RuntimeException e) {
      arena.close();
      throw explain(path, e);
    }
  }

  public Architecture architecture() {
    return layout.architecture();
  }

  public int pid() {
    return notes.pid();
  }

  /**
   * The program's arguments; never empty. If they cannot be read from memory, returns the whole
   * words among their first 80 characters.
   */
  public List<String> commandLine() {
    List<String> whole = notes.auxiliaryVector().commandLine(this);
    return whole.isEmpty() ? notes.shortCommand() : whole;
  }

  /** The threads; never empty. The first is the one that took the {@link #fatalSignal()}. */
  public List<CoreThread> threads() {
    return notes.threads();
  }

  /** Empty for the core of a process that lived on. */
  public Optional<Signal> fatalSignal() {
    return Optional.ofNullable(notes.signal());
  }

  /**
   * The signal that a handler was running for, as when a JVM reports a fault and then aborts.
   *
   * @param sp that of the signal trampoline's frame
   */
  public Optional<Signal> signalInFrame(long sp) {
    byte[] info = new byte[Signal.INFO_SIZE];
    return read(sp + layout.frameSignalInfo(), info, 0, info.length) < info.length
        ? Optional.empty()
        : Optional.ofNullable(Signal.parse(ByteRange.of(info, architecture().wordSize()), layout));
  }

  /** A sentence for each thing that is wrong with the core, or with the files read so far. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(damage);
    warnings.addAll(files.warnings());
    return warnings;
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    int done = 0;
    while (done < length) {
      int count = dumped.read(address + done, into, offset + done, length - done);
      if (count == 0) {
        count = files.read(address + done, into, offset + done, length - done);
      }
      if (count == 0) {
        break;
      }
      done += count;
    }
    return done;
  }

  /** The file mappings and the vDSO. */
  @Override
  public List<Mapping> mappings() {
    List<Mapping> mappings = new ArrayList<>(files.mappings());
    Segment vdso = dumped.segmentAt(notes.auxiliaryVector().vdsoAddress());
    if (vdso != null && vdso.isCode()) {
      mappings.add(
          new Mapping(
              vdso.address(), vdso.address() + vdso.memorySize(), true, 0, 0, Mapping.VDSO));
      mappings.sort(Comparator.comparingLong(Mapping::start));
    }
    return mappings;
  }

  @Override
  public List<StoredFile> candidates(Mapping mapping) {
    return files.trustedFile(mapping).stream().toList();
  }

  @Override
  public List<FileTree> debugRoots() {
    return List.of(new LocalFiles(root), DebugFiles.installedIn(new LocalFiles(Path.of("/"))));
  }

  /** Unmaps the core. It must not be read after this. */
  @Override
  public void close() {
    arena.close();
  }

  private static CoreLayout layoutOf(ElfFile elf, Path path) {
    if (!elf.isCore()) {
      throw new SetupException(
          path + " is a program or library, not a core: give a file from the kernel or gcore");
    }
    CoreLayout layout = CoreLayout.of(elf);
    if (layout == null) {
      throw new SetupException(
          "%s is a core of an unsupported CPU (ELF machine %d, %d-bit): give one of %s"
              .formatted(
                  path,
                  elf.machine(),
                  elf.wordSize() * Byte.SIZE,
                  Architectures.ALL.stream().map(Architecture::cpuName).collect(joining(", "))));
    }
    return layout;
  }

  private void noteDamage(Path path, ElfFile elf, long size) {
    long fullSize =
        elf.segments().stream()
            .mapToLong(s -> s.fileSize() == 0 ? 0 : s.offset() + s.fileSize())
            .max()
            .orElse(0);
    String truncated = " is truncated (" + size + " of " + fullSize + " bytes)";
    if (notes.threads().isEmpty()) {
      throw new SetupException(
          path
              + (size < fullSize ? truncated + " and has lost" : " is damaged and lacks")
              + " its list of threads, which gcore writes last: take the core again");
    }
    if (size < fullSize) {
      damage.add(
          "The core" + truncated + ", so frames may be missing; check ulimit -c and disk space.");
    } else if (!notes.isWhole()) {
      damage.add("The core's notes are damaged, so threads may be missing.");
    }
    if (notes.files().isEmpty()) {
      damage.add("The core does not list the process's files, so its code cannot be named.");
    }
  }

  private static RuntimeException explain(Path path, Exception failure) {
    return switch (failure) {
      case MalformedElfException e ->
          new SetupException(
              "%s is no core file, or only the start of one (%s): give a whole, uncompressed core"
                  .formatted(path, e.getMessage()),
              e);
      case RuntimeException e -> e;
      default ->
          new SetupException(
              Files.isRegularFile(path)
                  ? "cannot read " + path + ": check its permissions"
                  : "there is no core file " + path + ": give the path of a regular file",
              failure);
    };
  }
}
