package dev.jfathom.hotspot.inlining;

import java.util.LinkedHashMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A cache that drops the least recently used values when their total size exceeds a limit. */
final class LruCache<K, V> {
  private final LinkedHashMap<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final ToIntFunction<V> sizeOf;
  private final int limit;
  private long size;

  LruCache(int limit, ToIntFunction<V> sizeOf) {
    this.limit = limit;
    this.sizeOf = sizeOf;
  }

  @Nullable V get(K key) {
    return values.get(key);
  }

  /** The key must not be in the cache. */
  void put(K key, V value) {
    values.put(key, value);
    size += sizeOf.applyAsInt(value);
    while (size > limit && values.size() > 1) {
      size -= sizeOf.applyAsInt(values.pollFirstEntry().getValue());
    }
  }

  void remove(K key) {
    V value = values.remove(key);
    size -= value == null ? 0 : sizeOf.applyAsInt(value);
  }
}
