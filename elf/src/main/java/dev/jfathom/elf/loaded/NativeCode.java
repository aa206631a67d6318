package dev.jfathom.elf.loaded;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.symbols.Binaries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The modules that a process has loaded, as of the last {@link #refresh()}. A module is listed once
 * its code is mapped. Not thread-safe.
 */
public final class NativeCode {
  /** The kernel backs shared and huge anonymous memory with these files. */
  private static final Set<String> ANONYMOUS_FILES =
      Set.of("/dev/zero", "/dev/zero (deleted)", "/anon_hugepage (deleted)");

  private record Range(long start, long end, NativeModule module) {}

  private final Architecture architecture;
  private final ImageFinder finder;
  private final MappingEvents events = new MappingEvents();
  private List<Mapping> mappings = List.of();
  private Range[] ranges = {};
  private List<NativeModule> modules = List.of();
  private int revision;

  /**
   * Reads the mappings, but opens no file. The memory must not be a cache that can be stale.
   *
   * @param binaries may be shared with other processes that the same thread reads
   */
  public NativeCode(
      Architecture architecture, Memory memory, ImageSource source, Binaries binaries) {
    this.architecture = architecture;
    finder = new ImageFinder(architecture.wordSize(), memory, source, binaries);
    refresh();
  }

  /** Takes a mapping event, in order with the samples. Returns whether a refresh is needed. */
  public boolean mapped(Mapping code) {
    // A growing code cache maps anonymous memory all the time, and is no library.
    boolean matters = isModuleCode(code) || moduleAt(code.start()) != null || events.hasAnyIn(code);
    if (matters) {
      events.add(code);
    }
    return matters;
  }

  /** Some events were lost, so the earlier ones may be out of date. */
  public void eventsMissed() {
    events.forget();
  }

  /** Reads the mappings again. Unchanged modules are kept, and all are if the process is gone. */
  public void refresh() {
    List<Mapping> latest = finder.source().mappings();
    mappings = latest.isEmpty() ? mappings : latest;
    Map<Long, List<Mapping>> byInode = groupByInode(mappings);
    List<Mapping> current = new ArrayList<>();
    for (Mapping mapping : mappings) {
      if (isModuleCode(mapping)) {
        current.add(mapping);
      }
    }
    List<Range> newRanges = new ArrayList<>();
    Set<NativeModule> kept = new HashSet<>();
    Set<NativeModule> loaded = new LinkedHashSet<>();
    for (Mapping mapping : events.correct(current)) {
      NativeModule module = newRanges.isEmpty() ? null : newRanges.getLast().module();
      if (module == null || !module.owns(mapping)) {
        module = moduleFor(mapping, byInode.getOrDefault(mapping.inode(), List.of(mapping)));
      }
      newRanges.add(new Range(mapping.start(), mapping.end(), module));
      kept.add(module);
      if (mapping.inode() == 0 || byInode.containsKey(mapping.inode())) {
        loaded.add(module);
      }
    }
    for (Range range : ranges) {
      revision += kept.contains(range.module()) ? 0 : 1;
    }
    ranges = newRanges.toArray(Range[]::new);
    modules = List.copyOf(loaded);
  }

  /** Those that are still loaded, in order of address. */
  public List<NativeModule> modules() {
    return modules;
  }

  /** All mappings, also those of data, in order of address. */
  public List<Mapping> mappings() {
    return mappings;
  }

  public Architecture architecture() {
    return architecture;
  }

  public Memory memory() {
    return finder.memory();
  }

  /** Changes whenever cached data about a module becomes invalid. */
  public int revision() {
    return revision;
  }

  /** The module that has code at this address. */
  public @Nullable NativeModule moduleAt(long address) {
    int low = 0;
    int high = ranges.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Range range = ranges[middle];
      if (address < range.start()) {
        high = middle;
      } else if (address >= range.end()) {
        low = middle + 1;
      } else {
        return range.module();
      }
    }
    return null;
  }

  private NativeModule moduleFor(Mapping code, List<Mapping> siblings) {
    NativeModule known = moduleAt(code.start());
    if (known == null || !known.owns(code)) {
      return new NativeModule(finder, code, siblings);
    }
    if (!known.update(code, siblings)) {
      revision++;
    }
    return known;
  }

  /** Whether the mapping is code of a program, a library or the vDSO. */
  public static boolean isModuleCode(Mapping mapping) {
    return mapping.executable()
        && (mapping.inode() != 0
            ? !ANONYMOUS_FILES.contains(mapping.path())
            : mapping.path().equals(Mapping.VDSO));
  }

  /** Uses no lambda: a launched JVM is caught in its first milliseconds through this code. */
  private static Map<Long, List<Mapping>> groupByInode(List<Mapping> mappings) {
    Map<Long, List<Mapping>> groups = new HashMap<>();
    for (Mapping mapping : mappings) {
      if (mapping.inode() != 0) {
        List<Mapping> group = groups.get(mapping.inode());
        if (group == null) {
          group = new ArrayList<>();
          groups.put(mapping.inode(), group);
        }
        group.add(mapping);
      }
    }
    return groups;
  }
}
