package dev.jfathom.formats.proto;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.jfathom.core.profile.GroupedPairs;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.View;
import java.util.ArrayList;
import java.util.List;

/** Groups the rows that a view's filters keep. */
final class SampleGroups {
  private static final int NONE = -1;
  private static final int STATES = ThreadState.values().length;

  private final Samples samples;
  private final List<SampleGroup> groups = new ArrayList<>();

  /**
   * Each group's number, by a row's recorded stack, thread and state. Recorded stacks can merge in
   * a view.
   */
  private final LongIntHashMap numbers = new LongIntHashMap();

  SampleGroups(Samples samples, View view) {
    this.samples = samples;
    LongIntHashMap byViewStack = new LongIntHashMap();
    for (int row = 0; row < samples.size(); row++) {
      long key = keyOf(samples.stack(row), row);
      int number = numbers.getOrDefault(key, NONE);
      if (number == NONE) {
        int stack = view.stackOfRow(row);
        if (stack == View.LEFT_OUT) {
          continue;
        }
        number = byViewStack.getOrDefault(keyOf(stack, row), groups.size());
        if (number == groups.size()) {
          byViewStack.put(keyOf(stack, row), number);
          groups.add(new SampleGroup(stack, samples.thread(row), samples.state(row)));
        }
        numbers.put(key, number);
      }
      groups.get(number).addRow(samples.count(row), samples.weight(row));
    }
  }

  /** In the order of their first rows. */
  List<SampleGroup> all() {
    return groups;
  }

  /** The weight and the time of each row, grouped as in {@link #all}. */
  GroupedPairs weightsAndTimes() {
    return new GroupedPairs(
        groups.stream().mapToInt(SampleGroup::rows).toArray(),
        sink -> {
          for (int row = 0; row < samples.size(); row++) {
            int number = numbers.getOrDefault(keyOf(samples.stack(row), row), NONE);
            if (number != NONE) {
              sink.accept(number, samples.weight(row), samples.timeNanos(row));
            }
          }
        });
  }

  @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this object.
  private long keyOf(int stack, int row) {
    long place = (long) samples.thread(row) * STATES + samples.state(row).ordinal();
    return place << (Integer.SIZE - 1) | stack;
  }
}
