package dev.jfathom.core.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.core.frame.FrameTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The passes that keep only a part of the rows in memory give what a plain pass gives. */
class ManyRowsTest {
  private static final int ROWS = 50_000;
  private static final List<ThreadState> STATES = List.of(ThreadState.values());

  private record Row(long time, int thread, int stack, int count, long weight, ThreadState state) {
    Row(Samples rows, int row) {
      this(
          rows.timeNanos(row),
          rows.thread(row),
          rows.stack(row),
          rows.count(row),
          rows.weight(row),
          rows.state(row));
    }

    void addTo(Samples rows) {
      rows.add(time, thread, stack, count, weight, state);
    }
  }

  private static final class ListStore implements BlockStore {
    final List<byte[]> blocks = new ArrayList<>();

    @Override
    public int add(byte[] block) {
      blocks.add(block);
      return blocks.size() - 1;
    }

    @Override
    public byte[] get(int number) {
      return blocks.get(number);
    }
  }

  private final Random random = new Random(1);

  @Test
  void rowsOfAnyValuesComeBackFromAStore() {
    ListStore store = new ListStore();
    Samples samples = new Samples();
    List<Row> added = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      ThreadState state = STATES.get(random.nextInt(STATES.size()));
      added.add(new Row(any(), (int) any(), (int) any(), (int) any(), any(), state));
      added.getLast().addTo(samples);
      if (random.nextInt(5000) == 0) {
        samples.moveTo(store);
      }
    }
    samples.moveTo(store);

    assertThat(store.blocks).hasSize(ROWS / RowBlock.ROWS);
    assertThat(rowsOf(samples)).isEqualTo(added);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 10_000, 1_000_000})
  void rowsAreVisitedAsByAStableSort(int disorder) throws IOException {
    Samples samples = roughlyOrdered(disorder);
    List<Row> visited = new ArrayList<>();

    new TimeOrder(samples).forEach((rows, row) -> visited.add(new Row(rows, row)));

    assertThat(visited)
        .isEqualTo(rowsOf(samples).stream().sorted(Comparator.comparingLong(Row::time)).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100, 10_000})
  void theSamplingErrorCountsEveryRowOfAWindow(int disorder) {
    Samples samples = roughlyOrdered(disorder);
    Series series = new Series(new Event(Event.Kind.ALLOC, "alloc", 1), samples);
    Profile profile =
        new Profile(
            RecordingInfo.unknown(""),
            new FrameTable(),
            new StackTable(),
            List.of(ProfiledThread.ALL),
            List.of(series));
    Map<Long, Long> windows =
        rowsOf(samples).stream()
            .collect(Collectors.groupingBy(Row::time, Collectors.summingLong(Row::weight)));
    double variance = windows.values().stream().mapToDouble(sum -> (double) sum * sum).sum();
    double total = windows.values().stream().mapToDouble(sum -> sum).sum();

    assertThat(SamplingError.of(profile).orElseThrow().sampleWeight())
        .isCloseTo(variance / total, within(1e-6));
  }

  @Test
  void groupsOfAnySizeComeInTheSourcesOrderAfterFewPasses() throws IOException {
    // Group 7 is larger than the buffer, and group 8 is empty.
    int[] groups = random.ints(10_000, 0, 60).map(one -> one >= 40 || one == 8 ? 7 : one).toArray();
    int[] sizes = new int[40];
    IntStream.of(groups).forEach(group -> sizes[group]++);
    int[] passes = {0};
    GroupedPairs.Source source =
        sink -> {
          passes[0]++;
          for (int row = 0; row < groups.length; row++) {
            sink.accept(groups[row], row, -row);
          }
        };
    GroupedPairs pairs = new GroupedPairs(sizes, source, /* leastCapacity= */ 1);

    for (int group = 0; group < sizes.length; group++) {
      List<Long> visited = new ArrayList<>();
      pairs.forEach(group, (first, second) -> visited.addAll(List.of(first, second)));
      List<Long> expected = new ArrayList<>();
      for (int row = 0; row < groups.length; row++) {
        if (groups[row] == group) {
          expected.addAll(List.of((long) row, (long) -row));
        }
      }
      assertThat(visited).isEqualTo(expected);
    }
    assertThat(passes[0]).isBetween(6, 9);
  }

  /** A number of any length and either sign. */
  private long any() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  /** Each row has its own weight, and many have equal times. */
  private Samples roughlyOrdered(int disorder) {
    Samples samples = new Samples();
    for (int row = 0; row < ROWS; row++) {
      long time = ((long) row - random.nextInt(disorder)) / 2;
      samples.add(time, 0, StackTable.EMPTY, 1, row + 1, ThreadState.RUNNING);
    }
    return samples;
  }

  private static List<Row> rowsOf(Samples samples) {
    return IntStream.range(0, samples.size()).mapToObj(row -> new Row(samples, row)).toList();
  }
}
