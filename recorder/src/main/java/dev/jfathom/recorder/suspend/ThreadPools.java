package dev.jfathom.recorder.suspend;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Groups threads whose names are the same up to a number, as those of a pool are. If one of them
 * needs suspending because of a native method with a large frame, such as a socket call of JDK 8 or
 * 11, the others will too, and each may have too few samples to show that in time.
 */
final class ThreadPools {
  /** The name of a new thread until it gets one. JDK 8 gives the kernel none. */
  static final String UNNAMED = "";

  /** An exit event can be lost, so the names are forgotten when there are this many. */
  private static final int MAX_NAMES = 1 << 16;

  private static final int MAX_POOLS = 256;

  /** The threads of one process whose names have this stem. */
  static final class Pool {
    final String stem;

    /** Until when its threads are handed over. */
    long activeUntil = Long.MIN_VALUE;

    /**
     * The samples that its threads still lacked when they exited. Its next thread makes up for
     * them.
     */
    int balance;

    private Pool(String stem) {
      this.stem = stem;
    }
  }

  private record Key(int pid, String stem) {}

  private final IntFunction<Map<Integer, String>> namesInProc;
  private final IntObjectHashMap<String> names = new IntObjectHashMap<>();
  private final Map<Key, Pool> pools = new HashMap<>();

  /** The function reads the names of a process's threads, by their ids. */
  ThreadPools(IntFunction<Map<Integer, String>> namesInProc) {
    this.namesInProc = namesInProc;
  }

  /** Takes note of a thread's name, and returns its pool if that is a known one. */
  @Nullable Pool named(int pid, int tid, String name) {
    if (names.size() >= MAX_NAMES) {
      names.clear();
    }
    names.put(tid, name);
    return pools.isEmpty() ? null : pools.get(new Key(pid, stemOf(name)));
  }

  /**
   * The thread's pool; null if it still has its process's name, which says nothing about a pool.
   */
  @Nullable Pool poolOf(int pid, int tid) {
    if (!names.containsKey(tid) || !names.containsKey(pid)) {
      namesInProc.apply(pid).forEach(names::putIfAbsent);
    }
    String name = names.get(tid);
    if (name == null || name.equals(names.get(pid))) {
      return null;
    }
    Key key = new Key(pid, stemOf(name));
    return pools.size() < MAX_POOLS
        ? pools.computeIfAbsent(key, _ -> new Pool(key.stem()))
        : pools.get(key);
  }

  List<Integer> threadsOf(int pid, Pool pool) {
    return namesInProc.apply(pid).entrySet().stream()
        .filter(thread -> stemOf(thread.getValue()).equals(pool.stem))
        .map(Map.Entry::getKey)
        .toList();
  }

  void exited(int pid, int tid) {
    names.remove(tid);
    if (pid == tid) {
      pools.keySet().removeIf(key -> key.pid() == pid);
    }
  }

  /** The name up to its first digit. The rest varies, since the kernel truncates names. */
  private static String stemOf(String name) {
    return name.replaceFirst("(?s)\\d.*", "");
  }
}
