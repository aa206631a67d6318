package dev.jfathom.formats.jfr.write;

import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives constants their keys, across the chunks of one recording. Where a chunk repeats a key of
 * the one before, the JDK's parser keeps the earlier constant; and {@code jfr view} tells classes
 * apart by their keys. So a name keeps its key while it is in use, and stacks, which are too many
 * to remember, get keys that the neighbouring chunks do not use.
 */
final class Keys {
  /** Few, since async-profiler's converter keeps a stack for each key that it has ever seen. */
  private static final int GENERATIONS = 16;

  /** A name is forgotten once it has not been used while this many new ones came. */
  private static final int NEW_NAMES = 8192;

  /** The keys of one type. None is given twice, so a name that comes back has another. */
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

  // The thread and name that first had each id as its key.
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

  /** Whether the thread's id can be its key: not if that has stood for another name. */
  boolean ownsItsId(ProfiledThread thread) {
    return recentOwners
        .computeIfAbsent(thread.tid(), tid -> olderOwners.getOrDefault(tid, thread))
        .equals(thread);
  }

  /** Of one of the present chunk's stacks, which count from 1. */
  int ofStack(int number) {
    return number * GENERATIONS + generation;
  }
}
