package dev.jfathom.formats.jfr.write;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.formats.jfr.Channel;
import dev.jfathom.formats.jfr.ClassNames;
import dev.jfathom.formats.jfr.SampleState;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Writes the rows of one series as the events that other tools expect. */
final class RowWriter {
  /**
   * The class of an allocation or a lock, when it is stored in an event field and not as a frame.
   */
  private record Subject(String vmName, boolean outsideBuffer) {}

  private final Profile profile;
  private final int seriesIndex;
  private final Channel channel;
  private final Samples samples;
  private final long interval;
  private final boolean isTimedWaits;
  private final Map<Frame, Optional<Subject>> subjects = new HashMap<>();

  RowWriter(Profile profile, int seriesIndex, Channel channel) {
    this.profile = profile;
    this.seriesIndex = seriesIndex;
    this.channel = channel;
    samples = profile.series().get(seriesIndex).samples();
    interval = profile.series().get(seriesIndex).event().interval();
    isTimedWaits = profile.series().get(seriesIndex).event().isTimedWaits();
  }

  int rows() {
    return samples.size();
  }

  /**
   * The number of events to write for a row. Other tools count events, so each sample is one event,
   * except that a wall-clock or lock row is a single event with a count.
   */
  int events(int row) {
    return channel == Channel.WALL || channel == Channel.LOCK ? 1 : samples.count(row);
  }

  /**
   * Writes the row's {@link #events} in [from, to). Only the part that starts at 0 carries the
   * row's count and weight, so that the reader adds the row once.
   */
  void write(ChunkWriter chunk, int row, int from, int to) {
    if (!eventSaysAll(row)) {
      chunk
          .begin(Schema.ROW, samples.timeNanos(row))
          .integer(to - from)
          .integer(seriesIndex)
          .integer(from == 0 ? samples.count(row) : 0)
          .number(from == 0 ? samples.weight(row) : 0)
          .text(samples.state(row).name());
      chunk.end();
    }
    long share = samples.weight(row) / events(row);
    for (int index = from; index < to; index++) {
      long weight = index == 0 ? samples.weight(row) - share * (events(row) - 1) : share;
      switch (channel) {
        case EXECUTION -> sample(chunk, Schema.EXECUTION_SAMPLE, row, SampleState.STATE_DEFAULT);
        case OTHER -> sample(chunk, Schema.OTHER_SAMPLE, row, SampleState.STATE_DEFAULT);
        case WALL -> wallClock(chunk, row);
        case ALLOC -> allocation(chunk, row, weight);
        case LOCK -> {
          if (isTimedWaits) {
            waiting(chunk, row, weight);
          } else {
            lockSample(chunk, row);
          }
        }
      }
      chunk.end();
    }
  }

  private boolean eventSaysAll(int row) {
    int count = samples.count(row);
    ThreadState state = samples.state(row);
    return switch (channel) {
      case EXECUTION ->
          count == 1 && state == ThreadState.RUNNING && samples.weight(row) == interval;
      case WALL -> samples.weight(row) == count * interval;
      case ALLOC -> count == 1 && state == ThreadState.RUNNING;
      case LOCK ->
          isTimedWaits
              ? count == 1 && (state == ThreadState.BLOCKED || state == ThreadState.PARKED)
              : samples.weight(row) == count * interval;
      case OTHER -> false;
    };
  }

  private Encoder sample(ChunkWriter chunk, Schema type, int row, SampleState state) {
    return chunk
        .begin(type, samples.timeNanos(row))
        .number(chunk.constants.thread(samples.thread(row)))
        .number(chunk.constants.stack(samples.stack(row)))
        .number(state.key);
  }

  private void wallClock(ChunkWriter chunk, int row) {
    sample(chunk, Schema.WALL_CLOCK_SAMPLE, row, SampleState.onWallClock(samples.state(row)))
        .integer(samples.count(row))
        .number((samples.count(row) - 1) * interval);
  }

  /**
   * Other tools weigh an allocation by its TLAB size if it has one, and otherwise by its own size.
   */
  private void allocation(ChunkWriter chunk, int row, long bytes) {
    Optional<Subject> subject = subject(row);
    boolean outside = subject.isPresent() && subject.get().outsideBuffer();
    Encoder forViews = chunk.begin(Schema.ALLOCATION_FOR_VIEWS, samples.timeNanos(row));
    place(chunk.constants, forViews, row, subject).number(bytes);
    chunk.end();
    Schema type = outside ? Schema.ALLOCATION_OUTSIDE_BUFFER : Schema.ALLOCATION_IN_BUFFER;
    Encoder event = chunk.begin(type, samples.timeNanos(row));
    place(chunk.constants, event, row, subject).number(bytes);
    if (!outside) {
      event.number(bytes);
    }
  }

  private void lockSample(ChunkWriter chunk, int row) {
    Encoder event = chunk.begin(Schema.LOCK_SAMPLE, samples.timeNanos(row));
    place(chunk.constants, event, row, subject(row))
        .number(SampleState.onWallClock(samples.state(row)).key)
        .integer(samples.count(row));
  }

  /** The lock's owner and address, and a park's timeout and deadline, are not recorded. */
  private void waiting(ChunkWriter chunk, int row, long nanos) {
    boolean onMonitor = samples.state(row) == ThreadState.BLOCKED;
    Schema type = onMonitor ? Schema.MONITOR_ENTER : Schema.THREAD_PARK;
    Encoder event = chunk.begin(type, samples.timeNanos(row)).number(nanos);
    place(chunk.constants, event, row, subject(row));
    if (onMonitor) {
      event.number(Wire.NO_KEY);
    } else {
      event.number(ChunkWriter.UNKNOWN_TIME).number(ChunkWriter.UNKNOWN_TIME);
    }
    event.number(0);
  }

  /** Appends the thread, stack and class fields to an event. */
  private Encoder place(
      ConstantsWriter constants, Encoder event, int row, Optional<Subject> subject) {
    int stack = samples.stack(row);
    return event
        .number(constants.thread(samples.thread(row)))
        .number(constants.stack(subject.isPresent() ? profile.stacks().parent(stack) : stack))
        .number(subject.isPresent() ? constants.classNamed(subject.get().vmName()) : Wire.NO_KEY);
  }

  private Optional<Subject> subject(int row) {
    int stack = samples.stack(row);
    return stack == StackTable.EMPTY
        ? Optional.empty()
        : subjects.computeIfAbsent(
            profile.frames().get(profile.stacks().frame(stack)), this::subjectOf);
  }

  /**
   * The leaf as a class field. Empty if reading the field back would give a different frame, in
   * which case the leaf stays in the stack.
   */
  private Optional<Subject> subjectOf(Frame leaf) {
    boolean outside = channel == Channel.ALLOC && leaf.kind() == FrameKind.CLASS_OUTSIDE_BUFFER;
    String vmName = ClassNames.inVm(SafeText.of(leaf.routine().name()));
    Frame readBack =
        Frame.of(
            outside ? FrameKind.CLASS_OUTSIDE_BUFFER : FrameKind.CLASS,
            Routine.named(ClassNames.inSource(vmName)));
    return readBack.equals(leaf) ? Optional.of(new Subject(vmName, outside)) : Optional.empty();
  }
}
