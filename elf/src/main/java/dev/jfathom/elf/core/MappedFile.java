package dev.jfathom.elf.core;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.LocalFiles;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file that the dead process had mapped, and the file that is now at its path. The latter is
 * opened on first use, and is used only if nothing in the core shows that it is a different file.
 */
final class MappedFile {
  /** How the file on disk compares with the parts of the original that are in the core. */
  enum Verdict {
    SAME,
    /** It may be the same, as far as can be told without a build id, and is used. */
    UNCHECKED,
    MISSING,
    DIFFERENT
  }

  /** Where files are looked for, when the core was written, and what keeps them mapped. */
  record Place(Path root, FileTime coreTime, Arena arena) {}

  private static final int MIN_PAGE_SIZE = 4 << 10;
  private static final int MAX_PAGE_SIZE = 64 << 10;

  private static final int SAMPLE_SIZE = 512;
  private static final int SAMPLES_PER_MAPPING = 64;
  private static final int SAMPLED_MAPPINGS = 16;

  /**
   * A file counts as the one that was mapped if this share of its sampled words match the core. A
   * CDS archive keeps over half of its words unchanged in memory, even if it is relocated.
   */
  private static final int MIN_PERCENT_UNCHANGED = 30;

  private final List<Mapping> mappings;
  private final DumpedMemory dumped;
  private final Place place;

  /** Where the start of the file was mapped; 0 if nowhere. */
  private final long header;

  /** The ELF headers from the process's memory. */
  private final @Nullable ElfFile loaded;

  private final boolean isPartlyDumped;

  private boolean needed;
  private @Nullable Verdict verdict;
  private @Nullable ElfFile stored;
  private @Nullable Relocations relocations;
  private MemorySegment bytes = MemorySegment.NULL;

  /** The mappings are in order of address. */
  MappedFile(List<Mapping> mappings, DumpedMemory dumped, Place place) {
    this.mappings = mappings;
    this.dumped = dumped;
    this.place = place;
    header =
        mappings.stream()
            .filter(m -> m.fileOffset() == 0)
            .findFirst()
            .map(Mapping::start)
            .orElse(0L);
    loaded = loadedHeaders();
    isPartlyDumped = mappings.stream().anyMatch(mapping -> dumped.wasWritten(mapping.start()));
  }

  /** The path that the process knew. */
  String name() {
    return KernelPaths.withoutMark(mappings.getFirst().path());
  }

  /** Empty if the file has not been needed yet. */
  Optional<Verdict> verdictSoFar() {
    return needed ? Optional.ofNullable(verdict) : Optional.empty();
  }

  /** The build id of the file that the process had. */
  Optional<String> wantedBuildId() {
    return buildIdOf(loaded);
  }

  /** The file on disk, if it can be used. */
  Optional<StoredFile> trustedFile() {
    needed = true;
    return isTrusted()
        ? Optional.of(new StoredFile(bytes, mappings.getFirst().inode()))
        : Optional.empty();
  }

  /** Whether a mapping holds code. If gdb left the mapping out, the ELF headers decide. */
  boolean isCode(Mapping mapping) {
    Segment segment = dumped.segmentAt(mapping.start());
    if (segment != null) {
      return segment.isCode();
    }
    boolean mayBeLibrary = header != 0 && mappings.size() > 1;
    ElfFile elf = loaded == null && mayBeLibrary && isTrusted() ? stored : loaded;
    Segment source = elf == null ? null : loaderOf(elf, mapping.start(), mapping.end());
    return source != null && source.isCode();
  }

  /** Whether the process cannot have changed the byte at this address. */
  boolean isConstant(long address) {
    Segment source = isTrusted() && stored != null ? loaderOf(stored, address, address + 1) : null;
    return source != null && !source.isWritable();
  }

  /**
   * Reads from the file on disk, no further than the mapping's end. A data file of which the core
   * has no part, such as a jar, cannot be checked and is not read. Only an invalid pointer would
   * lead there. A .NET assembly is the exception, since its methods' names are nowhere else.
   */
  int read(Mapping mapping, long address, byte[] into, int offset, long length) {
    needed |= isPartlyDumped || isAssembly();
    int count = needed && isTrusted() ? copy(mapping, address, into, offset, length) : 0;
    if (count > 0 && stored != null && !isConstant(address)) {
      if (relocations == null) {
        relocations = new Relocations(stored, header - stored.headerAddress());
      }
      relocations.apply(address, into, offset, count);
    }
    return count;
  }

  private int copy(Mapping mapping, long address, byte[] into, int offset, long length) {
    long position = mapping.fileOffset() + address - mapping.start();
    return DumpedMemory.copy(
        bytes, position, into, offset, Math.min(length, mapping.end() - address));
  }

  private boolean isTrusted() {
    if (verdict == null) {
      verdict = open();
    }
    return verdict == Verdict.SAME || verdict == Verdict.UNCHECKED;
  }

  private Verdict open() {
    boolean isNewer;
    try {
      Path path = new LocalFiles(place.root()).resolve(name());
      bytes = ElfFile.bytesOf(path, place.arena());
      isNewer = Files.getLastModifiedTime(path).compareTo(place.coreTime()) > 0;
    } catch (IOException | InvalidPathException e) {
      return Verdict.MISSING;
    }
    try {
      stored = ElfFile.of(bytes);
      return compareElf(stored);
    } catch (MalformedElfException noElfFile) {
      boolean wasElf = loaded != null || (mappedAsCode() && !isAssembly());
      Verdict likeness = wasElf ? Verdict.DIFFERENT : compareData();
      // A regenerated CDS archive is very similar to the old one, so a newer file proves nothing.
      return likeness == Verdict.SAME && isNewer ? Verdict.UNCHECKED : likeness;
    }
  }

  private Verdict compareElf(ElfFile elf) {
    long end = 0;
    for (Segment segment : elf.segments()) {
      if (segment.type() == Segment.LOAD) {
        if (segment.fileSize() > bytes.byteSize() - segment.offset()) {
          return Verdict.DIFFERENT;
        }
        end = header + segment.address() - elf.headerAddress() + segment.fileSize();
      }
    }
    if (loaded == null) {
      long slack = mappings.getLast().end() - end;
      boolean fits = slack >= 0 && slack < MAX_PAGE_SIZE && compareData() != Verdict.DIFFERENT;
      return fits ? Verdict.UNCHECKED : Verdict.DIFFERENT;
    }
    Optional<String> wanted = wantedBuildId();
    boolean same = wanted.isPresent() ? wanted.equals(buildIdOf(elf)) : startsAlike();
    return same ? Verdict.SAME : Verdict.DIFFERENT;
  }

  /**
   * Compares the first page, which cores keep. It has the headers and usually the exported names.
   */
  private boolean startsAlike() {
    byte[] then = new byte[MIN_PAGE_SIZE];
    byte[] now = new byte[MIN_PAGE_SIZE];
    DumpedMemory.copy(bytes, 0, now, 0, dumped.read(header, then, 0, then.length));
    return Arrays.equals(then, now);
  }

  /**
   * A data file has no build id, so compare samples of its pages: the process changes only some
   * words.
   */
  private Verdict compareData() {
    byte[] then = new byte[SAMPLE_SIZE];
    byte[] now = new byte[SAMPLE_SIZE];
    int words = 0;
    int unchanged = 0;
    for (Mapping mapping : mappings.subList(0, Math.min(mappings.size(), SAMPLED_MAPPINGS))) {
      if (bytes.byteSize() <= mapping.fileOffset()) {
        return Verdict.DIFFERENT;
      }
      long step = Math.max(SAMPLE_SIZE, (mapping.end() - mapping.start()) / SAMPLES_PER_MAPPING);
      for (long within = 0; within < mapping.end() - mapping.start(); within += step) {
        long address = (mapping.start() + within) & -Long.BYTES;
        int count = copy(mapping, address, now, 0, dumped.read(address, then, 0, SAMPLE_SIZE));
        for (int at = 0; at + Long.BYTES <= count; at += Long.BYTES) {
          long word = Bytes.unsigned(then, at, Long.BYTES);
          words += word != 0 ? 1 : 0;
          unchanged += word != 0 && word == Bytes.unsigned(now, at, Long.BYTES) ? 1 : 0;
        }
      }
    }
    if (words == 0) {
      return Verdict.UNCHECKED;
    }
    return 100 * unchanged >= MIN_PERCENT_UNCHANGED * words ? Verdict.SAME : Verdict.DIFFERENT;
  }

  private boolean isAssembly() {
    return name().endsWith(".dll");
  }

  private boolean mappedAsCode() {
    return header != 0
        && mappings.stream()
            .map(mapping -> dumped.segmentAt(mapping.start()))
            .anyMatch(segment -> segment != null && segment.isCode());
  }

  /** The last of the file's segments that has bytes in a range of addresses. */
  private @Nullable Segment loaderOf(ElfFile elf, long start, long end) {
    for (Segment segment : elf.segments().reversed()) {
      if (segment.type() == Segment.LOAD) {
        long at = header + segment.address() - elf.headerAddress();
        if (at < end && at + segment.fileSize() > start) {
          return segment;
        }
      }
    }
    return null;
  }

  private @Nullable ElfFile loadedHeaders() {
    try {
      return ElfFile.loadedAt(dumped, header);
    } catch (MalformedElfException noneOrLeftOut) {
      return null;
    }
  }

  private static Optional<String> buildIdOf(@Nullable ElfFile elf) {
    return Optional.ofNullable(elf).map(BuildId::of).map(BuildId::hex);
  }
}
