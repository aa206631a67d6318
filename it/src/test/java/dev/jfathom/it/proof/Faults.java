package dev.jfathom.it.proof;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.frame.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts stacks by what is amiss with them, and keeps an example of each. */
final class Faults {
  private static final int KINDS_SHOWN = 12;
  private static final int FRAMES_SHOWN = 6;

  private final Map<String, Long> counts = new HashMap<>();
  private final Map<String, List<Frame>> examples = new HashMap<>();

  void add(String fault, List<Frame> stack, long count) {
    counts.merge(fault, count, Long::sum);
    examples.putIfAbsent(fault, stack);
  }

  long total() {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public String toString() {
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(KINDS_SHOWN)
        .map(kind ->
            "%n  %d: %s, as in %s".formatted(kind.getValue(), kind.getKey(), top(kind.getKey())))
        .collect(joining());
  }

  private String top(String fault) {
    List<Frame> stack = examples.get(fault);
    return stack.stream()
        .skip(Math.max(0, stack.size() - FRAMES_SHOWN))
        .map(Call::describe)
        .collect(joining(" > "));
  }
}
