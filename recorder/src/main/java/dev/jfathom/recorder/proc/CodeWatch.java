package dev.jfathom.recorder.proc;

import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reports one program's libraries as they come and go. The samples that follow a poll were taken
 * since the poll before, so an address range that now maps another file counts as unknown code
 * until two polls in a row agree on it.
 */
final class CodeWatch {
  private static final int MAX_VACATED = 256;

  private final ProcessFiles files;
  private final SampleSink sink;

  // Each of these maps has executable file mappings, by start address.
  private final Map<Long, Mapping> reported = new HashMap<>();
  private final Map<Long, Mapping> vacated = new HashMap<>();
  private Map<Long, Mapping> lastPoll = Map.of();

  private String librarySize = "";

  CodeWatch(ProcessFiles files, SampleSink sink) {
    this.files = files;
    this.sink = sink;
  }

  /** Reads the mappings only after a sign of change, since with many threads the list is long. */
  void poll() {
    String size = files.librarySize();
    boolean isSettled = size.equals(librarySize) && reported.size() == lastPoll.size();
    librarySize = size;
    if (isSettled && reported.values().stream().allMatch(files::stillHas)) {
      return;
    }
    Map<Long, Mapping> now = new HashMap<>();
    for (Mapping mapping : files.mappings()) {
      if (mapping.executable() && mapping.inode() != 0) {
        now.put(mapping.start(), mapping);
      }
    }
    // An empty list means that the process has exited. Keep its mappings for its last samples.
    if (!now.isEmpty()) {
      reportGone(now);
      reportNew(now);
      lastPoll = now;
    }
  }

  private void reportGone(Map<Long, Mapping> now) {
    for (Mapping known : List.copyOf(reported.values())) {
      if (!isSameFile(known, now.get(known.start()))) {
        reported.remove(known.start());
        if (vacated.size() == MAX_VACATED) {
          vacated.clear();
        }
        vacated.put(known.start(), known);
        sink.codeMapped(files.pid(), new Mapping(known.start(), known.end(), true, 0, 0, ""));
      }
    }
  }

  private void reportNew(Map<Long, Mapping> now) {
    for (Mapping mapping : now.values()) {
      boolean isSure =
          isSameFile(mapping, lastPoll.get(mapping.start()))
              || vacated.values().stream().noneMatch(mapping::overlaps);
      if (isSure && reported.put(mapping.start(), mapping) == null) {
        sink.codeMapped(files.pid(), mapping);
      }
    }
  }

  private static boolean isSameFile(Mapping one, @Nullable Mapping other) {
    return other != null && other.inode() == one.inode();
  }
}
