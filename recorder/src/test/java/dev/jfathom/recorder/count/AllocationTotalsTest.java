package dev.jfathom.recorder.count;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a model of HotSpot's allocator, which keeps a TLAB while more than a 64th of it is free. */
class AllocationTotalsTest implements AllocationTotals.Sink<String> {
  private static final int KIB = 1024;
  private static final int OLD = 1;

  private final Map<String, Double> written = new HashMap<>();
  private final Map<Integer, ModelThread> threads = new HashMap<>();
  private final List<TlabContents> tlabs = new ArrayList<>();
  private final AllocationTotals<String> totals =
      new AllocationTotals<>(new int[] {OLD}, 0, this::takeTlabs, this);
  private long ofEnded = 7777 * KIB;
  private long now;

  private final class ModelThread {
    final int tid;
    final long tlabBytes;
    Map<Kind, Double> contents = new HashMap<>();
    long count;
    long free;
    long openedNanos;
    double scale = 1;

    ModelThread(int tid, int tlabBytes) {
      this.tid = tid;
      this.tlabBytes = tlabBytes;
      threads.put(tid, this);
    }

    void allocate(String site, int bytes) {
      count += bytes;
      Kind kind = Kind.of(1, bytes);
      if (bytes > free) {
        SeenObject<String> object = new SeenObject<>(site, kind, ++now, now, scale);
        if (free > tlabBytes / 64 || bytes > tlabBytes) {
          totals.threadOf(tid).addOutsideTlab(object, bytes);
          return;
        }
        totals.threadOf(tid).addInNewTlab(object, bytes, tlabBytes + bytes);
        tlabs.add(new TlabContents(openedNanos, contents));
        contents = new HashMap<>();
        openedNanos = now;
        free = tlabBytes + bytes;
      }
      free -= bytes;
      contents.merge(kind, (double) bytes, Double::sum);
    }

    void allocate(String site, int objects, int bytes) {
      for (int i = 0; i < objects; i++) {
        allocate(site, bytes);
      }
    }

    void end() {
      ofEnded += count;
      threads.remove(tid);
    }
  }

  /**
   * At 398 KiB no large array ever falls on a TLAB's end, and at 598 KiB one falls on every end.
   */
  @ParameterizedTest
  @ValueSource(ints = {64, 300, 398, 410, 512, 598, 700, 840, 2600})
  void aRegularLoopHasItsSharesAtEveryTlabSize(int tlabKibibytes) {
    ModelThread thread = start(tlabKibibytes * KIB);
    for (int round = 0; round < 3000; round++) {
      thread.allocate("small", 100, 2 * KIB);
      thread.allocate("large", 200 * KIB);
      if (round % 1000 == 999) {
        period();
      }
    }
    totals.flush(true, now);

    double total = written.values().stream().mapToDouble(Double::doubleValue).sum();
    assertThat(total).isCloseTo(3000.0 * 400 * KIB, within(1.0));
    assertThat(written.get("small") / total).isCloseTo(0.5, within(0.01));
  }

  @Test
  void scaledObjectsShareTheRuntimesCount() {
    ModelThread thread = start(0);
    thread.scale = 10;
    thread.allocate("large", 100, 30);
    thread.allocate("small", 100, 10);
    thread.count += 76_000;
    period();

    assertThat(written).containsOnly(entry("large", 60_000.0), entry("small", 20_000.0));
  }

  @Test
  void aTlabThatACollectionTookCountsOnlyAsFarAsItWasUsed() {
    ModelThread thread = start(1000 * KIB);
    for (int collection = 0; collection < 10; collection++) {
      thread.allocate("seldom", 8, KIB);
      thread.free = 0;
      period();
    }
    totals.flush(true, now);

    assertThat(written).containsOnlyKeys("seldom");
    assertThat(written.get("seldom")).isCloseTo(80.0 * KIB, within(1.0));
  }

  @Test
  void threadsThatEndBetweenReadingsHaveTheirBytesAndNoWholeTlabs() {
    start(0);
    for (int tid = 100; tid < 200; tid++) {
      ModelThread thread = new ModelThread(tid, 1000 * KIB);
      thread.allocate(tid == 100 ? "busy" : "brief", tid == 100 ? 50_020 : 10, KIB);
      thread.end();
    }
    period();
    period();

    // Nothing tells which of them used how much of its last TLAB.
    assertThat(written.get("brief")).isCloseTo(990.0 * KIB, within(1000.0 * KIB));
    assertThat(written.get("brief") + written.get("busy")).isCloseTo(51_010.0 * KIB, within(1.0));
  }

  @Test
  void anArrayThatIsCountedBeforeItIsSeenIsWrittenOnce() {
    ModelThread thread = start(0);
    thread.count += 100_000 * KIB;
    period();
    totals.flush(false, now);
    thread.count -= 100_000 * KIB;
    thread.allocate("huge", 100_000 * KIB);
    period();
    totals.flush(true, now);

    assertThat(written).containsOnly(entry("huge", 100_000.0 * KIB));
  }

  @Test
  void bytesThatNoSeenObjectExplainsHaveNoStack() {
    ModelThread thread = start(0);
    thread.allocate("seen", 1000);
    thread.count += 5000;
    period();
    totals.flush(true, now);

    assertThat(written).containsOnly(entry("seen", 1000.0), entry("NO_HIT", 5000.0));
  }

  @Override
  public void seen(String origin, long timeNanos, double bytes) {
    written.merge(origin, bytes, Double::sum);
  }

  @Override
  public void unseen(
      int tid, long timeNanos, AllocationTotals.Gap gap, @Nullable Kind kind, double bytes) {
    if (bytes >= 1) {
      written.merge(gap.name(), bytes, Double::sum);
    }
  }

  /** A thread that has allocated before the recording. */
  private ModelThread start(int tlabBytes) {
    ModelThread thread = new ModelThread(OLD, tlabBytes);
    thread.count = 12_345 * KIB;
    read();
    return thread;
  }

  private void period() {
    now += AllocationTotals.PERIOD_NANOS;
    read();
    totals.settle(now);
  }

  private void read() {
    IntLongHashMap counts = new IntLongHashMap();
    threads.forEach((tid, thread) -> counts.put(tid, thread.count));
    totals.counted(
        new AllocationTotals.Counts(now, counts, ofEnded, new IntHashSet(counts.keys())));
  }

  private List<TlabContents> takeTlabs(int tid) {
    List<TlabContents> taken = List.copyOf(tlabs);
    tlabs.clear();
    return taken;
  }
}
