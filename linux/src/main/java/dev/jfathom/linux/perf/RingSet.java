package dev.jfathom.linux.perf;

import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Rings that are waited for together, and read as one stream in order of time. */
public final class RingSet implements AutoCloseable {
  // struct pollfd
  private static final int POLLFD_SIZE = 8;
  private static final int EVENTS_AT = 4;
  private static final int REVENTS_AT = 6;
  private static final short POLLIN = 1;
  private static final short POLLHUP = 0x10;
  private static final int NOT_POLLED = -1;

  private static final int MAX_HEAD_PASSES = 4;
  private static final long NANOS_PER_SECOND = TimeUnit.SECONDS.toNanos(1);

  private final List<PerfRing> rings = new ArrayList<>();
  private final EventSwitch eventSwitch = new EventSwitch();
  private final RecordDecoder decoder = new RecordDecoder(rings, eventSwitch);
  private NativeBuffer polled = NativeBuffer.allocate(POLLFD_SIZE);

  /** For each ring, the time of its oldest record, or the greatest long if it has none. */
  private long[] oldest = new long[1];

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
      polled = NativeBuffer.allocate(oldest.length * POLLFD_SIZE);
    }
    return ring;
  }

  public boolean isEmpty() {
    return rings.isEmpty();
  }

  /** Unmaps a ring and closes its event. */
  public void remove(PerfRing ring) {
    if (rings.remove(ring)) {
      ring.close();
    }
  }

  /** Waits until a ring is half full or loses its owner; false if the time has passed instead. */
  public boolean await(long nanos) {
    for (int i = 0; i < rings.size(); i++) {
      PerfRing ring = rings.get(i);
      polled.bytes().putInt(i * POLLFD_SIZE, ring.isOrphaned() ? NOT_POLLED : ring.descriptor());
      polled.bytes().putShort(i * POLLFD_SIZE + EVENTS_AT, POLLIN);
    }
    NativeBuffer timeout = NativeBuffer.scratch();
    timeout.bytes().putLong(0, nanos / NANOS_PER_SECOND);
    timeout.bytes().putLong(Long.BYTES, nanos % NANOS_PER_SECOND);
    long ready = Syscall.PPOLL.attempt(polled.address(), rings.size(), timeout.address(), 0, 0);
    if (ready > 0) {
      for (int i = 0; i < rings.size(); i++) {
        if ((polled.bytes().getShort(i * POLLFD_SIZE + REVENTS_AT) & POLLHUP) != 0) {
          rings.get(i).markOrphaned();
        }
      }
    }
    return ready != 0;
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
    return passes > 1;
  }

  /** Whether the batch takes so much of some ring that records may have been lost. */
  public boolean isCrowded() {
    for (int i = 0; i < rings.size(); i++) {
      if (rings.get(i).isHalfFull()) {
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
    for (int i = 0; i < rings.size(); i++) {
      noteOldest(i);
    }
    for (int next; (next = ringWithOldest()) >= 0; ) {
      PerfRing ring = rings.get(next);
      decoder.decode(ring, sink);
      ring.advance();
      noteOldest(next);
    }
  }

  /** The losses that the rings have reported. A ring reports them only with its next record. */
  public long lost() {
    return decoder.lost();
  }

  @Override
  public void close() {
    while (!rings.isEmpty()) {
      rings.removeLast().close();
    }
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
