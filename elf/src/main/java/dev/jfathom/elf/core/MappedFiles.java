package dev.jfathom.elf.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.core.MappedFile.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** The memory that a core lacks and the process's files can supply. */
final class MappedFiles implements Memory {
  /** Such a file has never been on a disk, so nobody can supply it. */
  private static final String IN_MEMORY = "/memfd:";

  private static final int MAX_NAMED = 100;
  private static final int MAX_CHECKED_AT_ONCE = 4096;

  private final DumpedMemory dumped;
  private final NavigableMap<Long, Mapping> byStart = new TreeMap<>();
  private final Map<Long, MappedFile> byInode = new LinkedHashMap<>();

  /** Checks every library now, and any other file when it is first needed. */
  MappedFiles(List<Mapping> listed, DumpedMemory dumped, MappedFile.Place place) {
    this.dumped = dumped;
    listed.forEach(mapping -> byStart.put(mapping.start(), mapping));
    byStart.values().stream()
        .collect(groupingBy(Mapping::inode, LinkedHashMap::new, toList()))
        .forEach((inode, parts) -> byInode.put(inode, new MappedFile(parts, dumped, place)));
    byStart.replaceAll((_, mapping) -> fileOf(mapping).isCode(mapping) ? asCode(mapping) : mapping);
    byStart.values().stream()
        .filter(Mapping::executable)
        .limit(MAX_CHECKED_AT_ONCE)
        .forEach(this::trustedFile);
  }

  /** In order of address. */
  List<Mapping> mappings() {
    return List.copyOf(byStart.values());
  }

  Optional<StoredFile> trustedFile(Mapping mapping) {
    return Optional.ofNullable(byInode.get(mapping.inode())).flatMap(MappedFile::trustedFile);
  }

  /**
   * Memory that was left out of the core is read from the file. Memory that was lost to truncation
   * is read only if it is read-only, since the process may have changed it. Stops at the end of a
   * mapping or segment.
   */
  @Override
  public int read(long address, byte[] into, int offset, int length) {
    Map.Entry<Long, Mapping> below = byStart.floorEntry(address);
    if (below == null || !below.getValue().contains(address)) {
      return 0;
    }
    MappedFile file = fileOf(below.getValue());
    if (dumped.wasWritten(address) && !file.isConstant(address)) {
      return 0;
    }
    long wanted = Math.min(length, dumped.distanceToNext(address));
    return file.read(below.getValue(), address, into, offset, wanted);
  }

  /** Names the files that were needed so far and could not be trusted or checked. */
  List<String> warnings() {
    String cure = "; give --sysroot a folder with the process's own files.";
    List<String> warnings = new ArrayList<>();
    name(Verdict.DIFFERENT, MappedFiles::withBuildId)
        .ifPresent(names ->
            warnings.add(
                "These files differ from the process's, and are not used: " + names + cure));
    name(Verdict.MISSING, MappedFile::name)
        .ifPresent(names -> warnings.add("These files are missing or unreadable: " + names + cure));
    name(Verdict.UNCHECKED, MappedFile::name)
        .ifPresent(names ->
            warnings.add(
                "These files are used unchecked, as the core has no build id for them: "
                    + names
                    + "."));
    return warnings;
  }

  private Optional<String> name(Verdict verdict, Function<MappedFile, String> naming) {
    List<MappedFile> files =
        byInode.values().stream()
            .filter(file -> !file.name().startsWith(IN_MEMORY))
            .filter(file -> file.verdictSoFar().equals(Optional.of(verdict)))
            .toList();
    String names = files.stream().limit(MAX_NAMED).map(naming).collect(joining(", "));
    int more = files.size() - MAX_NAMED;
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(more > 0 ? names + " and " + more + " more" : names);
  }

  private MappedFile fileOf(Mapping mapping) {
    return requireNonNull(byInode.get(mapping.inode()));
  }

  private static String withBuildId(MappedFile file) {
    return file.name()
        + file.wantedBuildId().map(id -> " (which had the build id " + id + ")").orElse("");
  }

  private static Mapping asCode(Mapping data) {
    return new Mapping(
        data.start(), data.end(), true, data.fileOffset(), data.inode(), data.path());
  }
}
