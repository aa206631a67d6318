package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.Mapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What a process is reported to have mapped, up to the moment of the sample that is being walked.
 * Its list of mappings is read later, when a library may have gone and another taken its place.
 */
final class MappingEvents {
  private static final int MAX_REPORTS = 256;

  /** Oldest first. None overlaps another. */
  private final List<Mapping> reports = new ArrayList<>();

  /** A mapping that is no module's code says that its range has none. */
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

  /** The code at the time of the last report, given the code of today. In order of address. */
  List<Mapping> correct(List<Mapping> today) {
    List<Mapping> code = today;
    for (Mapping report : reports) {
      if (!agrees(today, report)) {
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

  /** Under chroot and overlay file systems, a report has another folder and inode than the list. */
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
