package dev.jfathom.recorder.collect;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;

/** Adds the rows of one event to the present slice. Times are those of the monotonic clock. */
public final class SeriesWriter {
  private final Event event;
  private final ThreadTable threads;
  private final Stacks stacks;
  private Samples samples = new Samples();
  private long sliceStartNanos;

  public SeriesWriter(Event event, ThreadTable threads, Stacks stacks) {
    this.event = event;
    this.threads = threads;
    this.stacks = stacks;
  }

  public Event event() {
    return event;
  }

  /** When the present slice began. What a row spans beyond the end of its slice is dropped. */
  public long sliceStartNanos() {
    return sliceStartNanos;
  }

  /** Adds a row of samples that each represent one interval. */
  public void add(
      long timeNanos, KeptThread thread, KeptStack stack, int count, ThreadState state) {
    addRow(timeNanos, threads.slotOf(thread), stack, count, count * event.interval(), state);
  }

  /** Adds one sample of a running thread, with a weight in the event's unit. */
  public void addWeighted(long timeNanos, KeptThread thread, KeptStack stack, long weight) {
    addRow(timeNanos, threads.slotOf(thread), stack, 1, weight, ThreadState.RUNNING);
  }

  /** Hands over the rows so far, and starts a slice. */
  public Series cut(long nextStartNanos) {
    if (event.stepNanos() > 0) {
      samples.endAt(nextStartNanos - sliceStartNanos, event.stepNanos());
    }
    Series full = new Series(event, samples);
    samples = new Samples();
    sliceStartNanos = nextStartNanos;
    return full;
  }

  void addRow(
      long timeNanos, int slot, KeptStack stack, int count, long weight, ThreadState state) {
    long sinceStart = Math.max(0, timeNanos - sliceStartNanos);
    samples.add(sinceStart, slot, stacks.numberOf(stack), count, weight, state);
  }
}
