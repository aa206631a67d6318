package dev.jfathom.formats.proto;

import java.util.LinkedHashMap;
import java.util.Map;

/** Numbers distinct values from 1. In both formats 0 stands for none. */
final class Table<T> {
  private final Map<T, Integer> numbers = new LinkedHashMap<>();

  int number(T value) {
    return numbers.computeIfAbsent(value, _ -> numbers.size() + 1);
  }

  /** In order of their numbers. */
  Iterable<T> values() {
    return numbers.keySet();
  }
}
