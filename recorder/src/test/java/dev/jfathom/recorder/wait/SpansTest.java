package dev.jfathom.recorder.wait;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.collect.Stacks;
import dev.jfathom.recorder.collect.ThreadTable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** From the results of polls to rows, at times that the test chooses. */
class SpansTest {
  private static final long TICK = 10_000_000;

  private final FrameTable frames = new FrameTable();
  private final Stacks stacks = new Stacks(frames, false);
  private final KeptThread thread = new KeptThread(new ProfiledThread(1, 2, "worker"));
  private final SeriesWriter writer =
      new SeriesWriter(new Event(Event.Kind.WALL, "wall", TICK), new ThreadTable(), stacks);
  private final Spans spans = new Spans(writer, stacks, (_, _) -> thread);
  private final Span span = new Span(1, 2);

  @Test
  void aWaitIsOneRowHoweverManyPollsPass() {
    poll(0, waitingIn("read"));
    for (int tick = 1; tick < 50; tick++) {
      poll(tick, null);
    }
    poll(50, waitingIn("park"));

    assertThat(rowsUntil(51 * TICK)).containsExactly("0: read x50", "50: park x1");
  }

  @Test
  void aRunningTickGetsTheStackOfTheNextCpuSample() {
    poll(0, Doing.Other.RUNNING);
    poll(1, Doing.Other.RUNNING);
    spans.cpuSample(span, TICK + TICK / 2, thread, stack("parse"));
    poll(2, Doing.Other.RUNNING);
    spans.cpuSample(span, 3 * TICK, thread, stack("render"));

    assertThat(rowsUntil(3 * TICK)).containsExactly("0: parse x1", "1: parse x1", "2: render x1");
  }

  @Test
  void aRunningTickWithNoCpuSampleSaysSo() {
    poll(0, Doing.Other.RUNNING);

    assertThat(rowsUntil(TICK)).containsExactly("0: [running between CPU samples] x1");
  }

  @Test
  void aLatePollDoesNotGuessWhatAChangedThreadDid() {
    poll(0, waitingIn("read"));
    poll(100, waitingIn("park"));

    assertThat(rowsUntil(101 * TICK))
        .containsExactly("0: read x1", "1: [jfathom was late] x89", "90: park x11");
  }

  @Test
  void theEndOfASliceCutsItsLastTickShort() {
    poll(0, waitingIn("read"));
    spans.flush(span);

    assertThat(writer.cut(TICK / 4).samples().weight(0)).isEqualTo(TICK / 4);
    assertThat(spans.nextTickNanos()).isEqualTo(TICK / 4);
  }

  /** With null, the thread has not changed. */
  private void poll(int tick, Doing doing) {
    spans.beginPoll(tick * TICK + TICK / 2);
    if (doing != null) {
      spans.found(span, new Spans.Result(doing, thread, /* isCorrection= */ false, TICK / 2));
    }
    spans.endPoll();
  }

  private Doing waitingIn(String name) {
    return new Doing.Waiting(stack(name), ThreadState.SLEEPING);
  }

  private KeptStack stack(String leaf) {
    return stacks.push(stacks.unsampled("root"), FrameKind.NATIVE, leaf);
  }

  private List<String> rowsUntil(long endNanos) {
    spans.flush(span);
    Samples rows = writer.cut(endNanos).samples();
    StackTable table = stacks.cut();
    return IntStream.range(0, rows.size())
        .mapToObj(row ->
            "%d: %s x%d"
                .formatted(
                    rows.timeNanos(row) / TICK,
                    frames.get(table.frame(rows.stack(row))).routine().name(),
                    rows.count(row)))
        .toList();
  }
}
