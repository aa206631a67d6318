package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.linux.process.CpuClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Reads a random sample of one process's TLABs, for {@link KindShares}. It runs on the rate
 * limiter's thread, since a busy thread's TLAB can be reused within milliseconds.
 */
final class TlabSampler {
  /** The part of one CPU that reading may take. */
  private static final double CPU_SHARE = 0.04;

  /**
   * The most CPU time for reading that can be saved up. A TLAB's chance to be read is the share of
   * this credit that is left.
   */
  private static final double MAX_CREDIT_NANOS = 60_000_000;

  private static final double MIN_CHANCE = 0.001;

  /** This class is not told when threads end, so its maps are cleared when they reach this size. */
  private static final int MAX_THREADS = 1 << 12;

  /** A kind is packed into one long, with the size above the address, whose top bits are zero. */
  private static final int SIZE_BITS_SHIFT = 57;

  private record Tlab(int tid, long hitNanos, AllocationFunctions.Call opening) {}

  private final RuntimeAllocations runtime;
  private final IntObjectHashMap<Tlab> inUse = new IntObjectHashMap<>();
  private final Queue<Tlab> givenUp = new ArrayDeque<>();
  private final Map<Integer, List<TlabContents>> results = new ConcurrentHashMap<>();
  private final LongLongHashMap bytesByKind = new LongLongHashMap();
  private double creditNanos = MAX_CREDIT_NANOS;
  private long creditedNanos = System.nanoTime();

  /** The reader must not be shared with other objects. */
  TlabSampler(RuntimeAllocations runtime) {
    this.runtime = runtime;
  }

  /** Notes that a thread has opened a TLAB, which means that its previous one can be read. */
  void opened(int tid, long hitNanos, AllocationFunctions.Call call) {
    if (inUse.size() >= MAX_THREADS) {
      inUse.clear();
    }
    Tlab last = inUse.put(tid, new Tlab(tid, hitNanos, call));
    if (last != null && last.opening().object() != 0) {
      givenUp.add(last);
    }
  }

  void readSome() {
    long now = System.nanoTime();
    creditNanos = Math.min(MAX_CREDIT_NANOS, creditNanos + CPU_SHARE * (now - creditedNanos));
    creditedNanos = now;
    for (Tlab tlab; (tlab = givenUp.poll()) != null; ) {
      double chance = Math.max(MIN_CHANCE, creditNanos / MAX_CREDIT_NANOS);
      if (ThreadLocalRandom.current().nextDouble() < chance) {
        long start = CpuClock.ofThisThread();
        read(tlab, chance);
        creditNanos -= (double) (CpuClock.ofThisThread() - start);
      }
    }
  }

  /** Removes and returns the TLABs of a thread that have been read. Any thread may call it. */
  List<TlabContents> take(int tid) {
    List<TlabContents> taken = results.remove(tid);
    return taken == null ? List.of() : taken;
  }

  private void read(Tlab tlab, double chance) {
    AllocationFunctions.Call call = tlab.opening();
    runtime.targetAdvanced();
    bytesByKind.clear();
    boolean isIntact = runtime.readTlab(call, this::add);
    double found = 0;
    for (var kind : bytesByKind) {
      found += (double) kind.value;
    }
    if (!isIntact || found == 0) {
      return;
    }
    Map<Kind, Double> bytes = new HashMap<>();
    for (var kind : bytesByKind) {
      long klass = kind.key & ((1L << SIZE_BITS_SHIFT) - 1);
      bytes.put(
          new Kind(klass, (int) (kind.key >>> SIZE_BITS_SHIFT)),
          kind.value / found * call.tlabBytes() / chance);
    }
    if (results.size() >= MAX_THREADS) {
      results.clear();
    }
    results.compute(
        tlab.tid(), (_, earlier) -> with(earlier, new TlabContents(tlab.hitNanos(), bytes)));
  }

  private static List<TlabContents> with(@Nullable List<TlabContents> earlier, TlabContents more) {
    List<TlabContents> all = earlier == null ? new ArrayList<>() : earlier;
    all.add(more);
    return all;
  }

  private void add(long klass, long bytes) {
    bytesByKind.addTo(klass | (long) Kind.sizeBitsOf(bytes) << SIZE_BITS_SHIFT, bytes);
  }
}
