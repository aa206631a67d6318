package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.Mapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The mapping events of a process, up to the time of the sample that is being walked. They correct
 * the list of mappings, which is read later, when a library may already have been replaced by
 * another.
 */
final class MappingEvents {
  private static final int MAX_REPORTS = 256;

  /** The reported mappings, oldest first. None overlaps another. */
  private final List<Mapping> reports = new ArrayList<>();

  /**
   * Adds an event. A mapping that is not a module's code means that its range no longer has any.
   */
  void add(Mapping report) {
    for (int i = reports.size() - 1; i >= 0; i--) {
      if (reports.get(i).overlaps(report)) {
        reports.remove(i);
      }
    }
    reports.add(report);
    if (reports.size() > MAX_REPORTS) {
      reports.removeFirst();
    }
  }

  boolean hasAnyIn(Mapping range) {
    for (Mapping report : reports) {
      if (report.overlaps(range)) {
        return true;
      }
    }
    return false;
  }

  void forget() {
    reports.clear();
  }

  /** The code mappings as of the last event, given the current ones. In order of address. */
  List<Mapping> correct(List<Mapping> current) {
    List<Mapping> code = current;
    for (Mapping report : reports) {
      if (!agrees(current, report)) {
        code = new ArrayList<>(code);
        code.removeIf(report::overlaps);
        if (NativeCode.isModuleCode(report)) {
          code.add(report);
          code.sort(Comparator.comparingLong(Mapping::start));
        }
      }
    }
    return code;
  }

  /**
   * Compares only file names: under chroot and overlay file systems, an event's folder and inode
   * differ from those in the list.
   */
  static boolean agrees(List<Mapping> mappings, Mapping report) {
    for (Mapping mapping : mappings) {
      if (mapping.overlaps(report)
          && mapping.start() - mapping.fileOffset() == report.start() - report.fileOffset()
          && mapping.fileName().equals(report.fileName())) {
        return true;
      }
    }
    return false;
  }
}
