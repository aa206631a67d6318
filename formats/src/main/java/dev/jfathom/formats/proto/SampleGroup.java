package dev.jfathom.formats.proto;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.View;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/** The rows that have one stack, thread and state. Both formats call that a sample. */
record SampleGroup(int stack, int thread, ThreadState state, IntArrayList rows) {
  private record Key(int stack, int thread, ThreadState state) {}

  /** Groups the rows that the view's filters keep. */
  static Iterable<SampleGroup> of(Samples samples, View view) {
    Map<Key, SampleGroup> groups = new LinkedHashMap<>();
    for (int row = 0; row < samples.size(); row++) {
      if (view.stackOfRow(row) != View.LEFT_OUT) {
        groups
            .computeIfAbsent(
                new Key(view.stackOfRow(row), samples.thread(row), samples.state(row)),
                key -> new SampleGroup(key.stack, key.thread, key.state, new IntArrayList()))
            .rows
            .add(row);
      }
    }
    return groups.values();
  }

  /** The value of each row. */
  LongStream column(IntToLongFunction valueOfRow) {
    return Arrays.stream(rows.buffer, 0, rows.size()).mapToLong(valueOfRow);
  }

  String stateName() {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
