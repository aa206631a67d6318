package dev.jfathom.recorder.source;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries samples and events from all sources of a recording to the one thread that walks them.
 * Each source has a {@link Lane} of bounded size, and a drain merges the lanes in order of time.
 */
public final class SampleQueue {
  private final List<Lane> lanes = new ArrayList<>();
  private final Sample scratch = new Sample();

  /** Call before any drain. The sink gets the lane's records, on the thread that drains. */
  public Lane newLane(SampleSink sink) {
    lanes.add(new Lane(sink));
    return lanes.getLast();
  }

  /**
   * Delivers what has been added so far. If a sink throws, the next call continues after that
   * record.
   */
  public void drain() {
    for (int i = 0; i < lanes.size(); i++) {
      lanes.get(i).takeBatch();
    }
    for (int i = 0; i < lanes.size(); i++) {
      lanes.get(i).startBatch();
    }
    for (Lane next; (next = laneWithOldest()) != null; ) {
      next.deliverNext(scratch);
    }
  }

  private @Nullable Lane laneWithOldest() {
    Lane oldest = null;
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      if (lane.hasNext() && (oldest == null || lane.nextTimeNanos() < oldest.nextTimeNanos())) {
        oldest = lane;
      }
    }
    return oldest;
  }
}
