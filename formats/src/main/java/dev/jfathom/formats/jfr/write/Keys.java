package dev.jfathom.formats.jfr.write;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * Assigns keys to constants across the chunks of one recording. If a chunk reuses a key of the
 * previous chunk, the JDK's parser keeps the earlier constant; and {@code jfr view} tells classes
 * apart by their keys. So a name keeps its key while it is in use. Stacks are too many to remember,
 * so they get keys that the neighbouring chunks do not use.
 */
final class Keys {
  /**
   * Stack keys repeat after this many chunks. The number is small because async-profiler's
   * converter keeps a stack in memory for every key that it has seen.
   */
  private static final int GENERATIONS = 16;

  /** A name is forgotten if it goes unused while this many new names are added. */
  private static final int NEW_NAMES = 8192;

  /**
   * The keys of one type. Keys are never reused, so a forgotten name that returns gets a new one.
   */
  private static final class Names {
    private ObjectIntHashMap<Object> recent = new ObjectIntHashMap<>();
    private ObjectIntHashMap<Object> older = new ObjectIntHashMap<>();
    private int lastKey;
    private int lastOlderKey;

    int keyOf(Object constant) {
      int key = recent.get(constant);
      if (key == Wire.NO_KEY) {
        key = older.containsKey(constant) ? older.get(constant) : ++lastKey;
        recent.put(constant, key);
      }
      return key;
    }

    void age() {
      if (lastKey - lastOlderKey >= NEW_NAMES) {
        lastOlderKey = lastKey;
        older = recent;
        recent = new ObjectIntHashMap<>();
      }
    }
  }

  private final Map<Schema, Names> known = new EnumMap<>(Schema.class);
  private int generation;

  // For each tid, the first thread (with its name at the time) that used it as a key.
  private Map<Integer, ProfiledThread> recentOwners = new HashMap<>();
  private Map<Integer, ProfiledThread> olderOwners = new HashMap<>();

  void nextChunk() {
    if (recentOwners.size() >= NEW_NAMES) {
      olderOwners = recentOwners;
      recentOwners = new HashMap<>();
    }
    generation = (generation + 1) % GENERATIONS;
    known.values().forEach(Names::age);
  }

  int of(Schema type, Object constant) {
    return known.computeIfAbsent(type, _ -> new Names()).keyOf(constant);
  }

  /** Whether the thread can use its tid as its key. It cannot if another name has used that key. */
  boolean ownsItsId(ProfiledThread thread) {
    return recentOwners
        .computeIfAbsent(thread.tid(), tid -> olderOwners.getOrDefault(tid, thread))
        .equals(thread);
  }

  /** The key for a stack of the current chunk. Stacks are numbered from 1. */
  int ofStack(int number) {
    return number * GENERATIONS + generation;
  }
}
