package dev.jfathom.linux.perf;

import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.sys.WakeUp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Rings that are waited for together, and read as one stream in order of time. */
public final class RingSet implements AutoCloseable {
  private static final int MAX_HEAD_PASSES = 4;

  private final List<PerfRing> rings = new ArrayList<>();
  private final EventSwitch eventSwitch = new EventSwitch();
  private final RingPoll poll = new RingPoll();
  private final @Nullable StackCopier copier;
  private final RecordDecoder decoder;
  private @Nullable WakeUp wakeUp;

  /** For each ring, the time of its oldest record, or the greatest long if it has none. */
  private long[] oldest = new long[1];

  /** The copier, which the caller closes, is null if perf copies the stacks itself. */
  public RingSet(@Nullable StackCopier copier) {
    this.copier = copier;
    decoder = new RecordDecoder(rings, eventSwitch, copier);
  }

  @Nullable StackCopier copier() {
    return copier;
  }

  /** The switch for the events that write to these rings. */
  public EventSwitch eventSwitch() {
    return eventSwitch;
  }

  /** From now on only the samples that the filter keeps are decoded. */
  public void filterBy(SampleFilter filter) {
    decoder.filterBy(filter);
  }

  /** Maps a ring for an event, and takes the event over even on failure. */
  public PerfRing add(PerfEvent owner, int size) throws PerfException {
    PerfRing ring = new PerfRing(owner, size);
    rings.add(ring);
    if (rings.size() > oldest.length) {
      oldest = new long[2 * oldest.length];
    }
    wake();
    return ring;
  }

  public boolean isEmpty() {
    return rings.isEmpty();
  }

  /** Unmaps a ring and closes its event. */
  public void remove(PerfRing ring) {
    if (rings.remove(ring)) {
      ring.close();
      wake();
    }
  }

  /** Waits until a ring is filling up or loses its owner; false if the time has passed instead. */
  public boolean await(long nanos) {
    poll.watch(rings, doorbell(), RingPoll.NOT_POLLED);
    return poll.await(nanos);
  }

  /**
   * Prepares such a wait for a thread that is not to lock the rings meanwhile. It also ends at
   * {@link #wake}, and when rings are added or removed.
   */
  public LongPredicate prepareAwait() {
    wakeUp = wakeUp == null ? new WakeUp() : wakeUp;
    wakeUp.reset();
    poll.watch(rings, doorbell(), wakeUp.descriptor());
    return poll::await;
  }

  public void wake() {
    if (wakeUp != null) {
      wakeUp.signal();
    }
  }

  /**
   * Marks the end of the batch that {@link #drain} will read, and returns whether it is not empty.
   */
  public boolean noteHeads() {
    // Once a pass finds nothing new, no record outside the batch is older than one inside it.
    int passes = 0;
    boolean moved = true;
    while (moved && passes++ < MAX_HEAD_PASSES) {
      moved = false;
      for (int i = 0; i < rings.size(); i++) {
        moved |= rings.get(i).noteHead();
      }
    }
    if (copier != null) {
      copier.startBatch();
    }
    return passes > 1;
  }

  /** Whether the batch takes so much of some ring that records may have been lost. */
  public boolean isCrowded() {
    for (int i = 0; i < rings.size(); i++) {
      if (rings.get(i).isHalfFull()) {
        return true;
      }
    }
    return copier != null && copier.isCrowded();
  }

  /** Whether any ring has a record that has not been drained. It makes no system call. */
  public boolean hasUnread() {
    for (int i = 0; i < rings.size(); i++) {
      if (rings.get(i).hasUnread()) {
        return true;
      }
    }
    return false;
  }

  /** Whether any ring has an undrained record other than a sample. */
  public boolean hasUnreadEvents() {
    for (int i = 0; i < rings.size(); i++) {
      if (rings.get(i).hasUnreadOtherThan(RecordDecoder.SAMPLE)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Forgets which event samples each thread. Needed if exits are not reported, as ids get reused.
   */
  public void forgetThreads() {
    for (int i = 0; i < rings.size(); i++) {
      rings.get(i).releaseClaims();
    }
  }

  public void drain(SampleSink sink) {
    decoder.startBatch();
    for (int i = 0; i < rings.size(); i++) {
      noteOldest(i);
    }
    for (int next; (next = ringWithOldest()) >= 0; ) {
      PerfRing ring = rings.get(next);
      decoder.decode(ring, sink);
      ring.advance();
      noteOldest(next);
    }
    if (copier != null) {
      copier.endBatch();
    }
  }

  /** The losses that the rings have reported. A ring reports them only with its next record. */
  public long lost() {
    return decoder.lost() + lostCopies();
  }

  /** The samples for whose stacks there was no room. Their events do not count those as lost. */
  public long lostCopies() {
    return copier == null ? 0 : copier.lost() + decoder.withoutCopy();
  }

  @Override
  public void close() {
    while (!rings.isEmpty()) {
      rings.removeLast().close();
    }
    if (wakeUp != null) {
      wakeUp.close();
    }
  }

  private int doorbell() {
    return copier == null ? RingPoll.NOT_POLLED : copier.doorbell();
  }

  private void noteOldest(int index) {
    PerfRing ring = rings.get(index);
    oldest[index] = ring.hasRecord() ? RecordDecoder.time(ring) : Long.MAX_VALUE;
  }

  private int ringWithOldest() {
    int found = -1;
    long time = Long.MAX_VALUE;
    for (int i = 0; i < rings.size(); i++) {
      if (oldest[i] < time) {
        time = oldest[i];
        found = i;
      }
    }
    return found;
  }
}
