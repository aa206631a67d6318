package dev.jfathom.formats.jfr;

import com.carrotsearch.hppc.ObjectIntHashMap;
import java.util.EnumMap;
import java.util.Map;

/**
 * Gives constants their keys, across the chunks of one recording. Where a chunk repeats a key of
 * the one before, the JDK's parser keeps the earlier constant; and {@code jfr view} tells classes
 * apart by their keys. So a name keeps its key, and stacks, which are too many to remember, get
 * keys that the neighbouring chunks do not use.
 */
final class Keys {
  /** Few, since async-profiler's converter keeps a stack for each key that it has ever seen. */
  private static final int GENERATIONS = 16;

  private final Map<Schema, ObjectIntHashMap<Object>> known = new EnumMap<>(Schema.class);
  private int generation;

  void nextChunk() {
    generation = (generation + 1) % GENERATIONS;
  }

  int of(Schema type, Object constant) {
    ObjectIntHashMap<Object> keys = known.computeIfAbsent(type, _ -> new ObjectIntHashMap<>());
    int key = keys.get(constant);
    if (key == Wire.NO_KEY) {
      key = keys.size() + 1;
      keys.put(constant, key);
    }
    return key;
  }

  /** Of one of the present chunk's stacks, which count from 1. */
  int ofStack(int number) {
    return number * GENERATIONS + generation;
  }
}
