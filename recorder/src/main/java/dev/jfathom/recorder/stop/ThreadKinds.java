package dev.jfathom.recorder.stop;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.linux.proc.ProcessFiles;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of threads that call a native method whose frame is larger than perf's copy, as the
 * socket calls of JDK 8 and 11 are. Threads are of one kind if their names are the same up to a
 * number, like those of a pool. Each may have too few samples for its own to give notice in time.
 */
final class ThreadKinds {
  /** The name of a new thread until it gets one. JDK 8 gives the kernel none. */
  static final String UNNAMED = "";

  /** News of an exit can be lost, so the names are forgotten when there are this many. */
  private static final int MAX_NAMES = 1 << 16;

  private static final int MAX_KINDS = 256;

  /** The threads of one process whose names have this stem. */
  static final class Kind {
    final String stem;
    long lastNeeded;

    /** Whether its threads are being handed over. */
    boolean isActive;

    /** The samples that its threads still lacked when they exited. The next thread gets them. */
    int balance;

    private Kind(String stem) {
      this.stem = stem;
    }

    boolean includes(String name) {
      return stemOf(name).equals(stem);
    }
  }

  private record Key(int pid, String stem) {}

  private final IntObjectHashMap<String> names = new IntObjectHashMap<>();
  private final Map<Key, Kind> kinds = new HashMap<>();

  /** Takes the news of a thread's name, and returns its kind if that is a known one. */
  @Nullable Kind named(int pid, int tid, String name) {
    if (names.size() >= MAX_NAMES) {
      names.clear();
    }
    names.put(tid, name);
    return kinds.isEmpty() ? null : kinds.get(new Key(pid, stemOf(name)));
  }

  /** Null for an old thread that has no name of its own, and so may be of any kind. */
  @Nullable Kind kindOf(ProcessFiles process, int tid) {
    Optional<String> name = Optional.ofNullable(names.get(tid)).or(() -> process.comm(tid));
    if (name.isEmpty() || name.equals(process.comm(process.pid()))) {
      return null;
    }
    Key key = new Key(process.pid(), stemOf(name.get()));
    return kinds.size() < MAX_KINDS
        ? kinds.computeIfAbsent(key, _ -> new Kind(key.stem()))
        : kinds.get(key);
  }

  void exited(int pid, int tid) {
    names.remove(tid);
    if (pid == tid) {
      kinds.keySet().removeIf(key -> key.pid() == pid);
    }
  }

  /** The kernel cuts a name, so a longer number leaves less of what follows it. */
  private static String stemOf(String name) {
    return name.replaceFirst("(?s)\\d.*", "");
  }
}
