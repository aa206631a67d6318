package dev.jfathom.recorder.count;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.limit.HitObserver;
import dev.jfathom.recorder.perf.limit.HitSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one JVM's hits and counts into samples. */
final class JvmAllocations implements HitObserver, AllocationTotals.Sink<JvmAllocations.Origin> {
  /** The thread's number holds only in the slice that has this serial number. */
  record Origin(int tid, int thread, long slice, KeptStack stack) {}

  /** About the fastest that a JVM clears a new object. */
  private static final int CLEARED_BYTES_PER_NANO = 20;

  private final int pid;
  private final List<EntryPoint> functions;
  private final SeriesWriter writer;
  private final Thinning thinning;
  private final CountReader counts;
  private final AllocationTotals<Origin> ledger;
  private final StackSnapshot threadId = new StackSnapshot();
  private @Nullable Allocations vm;
  private boolean isVmCurrent;
  private long slice;
  private long samples;

  // Once the JVM can be read, it has one of these.
  private volatile @Nullable TlabSampler tlabs;
  private volatile @Nullable CountPoller polled;

  /**
   * For a process that has breakpoints now. If it is new, all its bytes belong to the recording.
   */
  JvmAllocations(int pid, boolean isNew, List<EntryPoint> functions, SeriesWriter writer) {
    this.pid = pid;
    this.functions = functions;
    this.writer = writer;
    thinning = new Thinning(writer.event().interval());
    ProcessFiles process = new ProcessFiles(pid);
    counts = new CountReader(process);
    ledger =
        new AllocationTotals<>(
            isNew ? new int[0] : process.threads(), System.nanoTime(), this::tlabsOf, this);
    readCounts();
    ledger.missed(System.nanoTime());
  }

  long samples() {
    return samples;
  }

  void batchStarted() {
    isVmCurrent = false;
  }

  void called(EntryPoint function, StackSnapshot snapshot, HitSink.Weight weight) {
    SlowPathCall call = SlowPathCall.read(function, snapshot);
    if (call == null) {
      return;
    }
    FrameKind leaf = call.isOutsideTlab() ? FrameKind.CLASS_OUTSIDE_BUFFER : FrameKind.CLASS;
    KeptStack stack = withClass(writer.upToJava(writer.walk(snapshot)), leaf, call.klass());
    SeenObject<Origin> sighting =
        new SeenObject<>(
            new Origin(snapshot.tid(), writer.threadOf(snapshot), slice, stack),
            Kind.of(call.klass(), call.objectBytes()),
            snapshot.timeNanos(),
            weight.timeNanos(),
            weight.scale());
    ThreadAllocations<Origin> account = ledger.accountOf(snapshot.tid());
    if (call.isOutsideTlab()) {
      account.addOutsideTlab(sighting, call.objectBytes());
    } else {
      account.addInNewTlab(sighting, call.objectBytes(), call.tlabBytes());
    }
  }

  /** Follows a drain. */
  void settle() {
    if (counts.isDue()) {
      readCounts();
    }
    ledger.settle(System.nanoTime());
  }

  void readCounts() {
    Allocations reader = vm();
    CountPoller poller = polled;
    if (poller != null) {
      poller.forEachLatest(ledger::countedIfOpen);
    }
    AllocationTotals.Counts read = reader == null ? null : counts.read(reader);
    if (read != null) {
      ledger.counted(read);
    }
  }

  /** A slice ends. */
  void flush(boolean isLast) {
    ledger.flush(isLast, System.nanoTime());
    slice++;
  }

  @Override
  public long observe(StackSnapshot hit) {
    SlowPathCall call = null;
    for (int i = 0; i < functions.size(); i++) {
      if (functions.get(i).address() == hit.registers().pc()) {
        call = SlowPathCall.read(functions.get(i), hit);
      }
    }
    TlabSampler sampler = tlabs;
    if (sampler != null && call != null && !call.isOutsideTlab()) {
      sampler.opened(hit.tid(), hit.timeNanos(), call);
    }
    CountPoller poller = polled;
    if (poller == null || call == null) {
      return 0;
    }
    poller.hit(hit.tid(), hit.timeNanos());
    return call.objectBytes() / CLEARED_BYTES_PER_NANO;
  }

  @Override
  public long poll() {
    TlabSampler sampler = tlabs;
    if (sampler != null) {
      sampler.readSome();
    }
    CountPoller poller = polled;
    return poller == null ? Long.MAX_VALUE : poller.poll();
  }

  @Override
  public void seen(Origin origin, long timeNanos, double bytes) {
    long weight = thinning.weigh(bytes);
    if (weight > 0) {
      samples++;
      int thread = origin.slice() == slice ? origin.thread() : threadOf(origin.tid());
      writer.addWeighted(timeNanos, thread, origin.stack(), weight);
    }
  }

  @Override
  public void unseen(
      int tid, long timeNanos, AllocationTotals.Gap gap, @Nullable Kind kind, double bytes) {
    long weight = thinning.weigh(bytes);
    if (weight > 0) {
      KeptStack stack =
          writer.unsampled(
              switch (gap) {
                case BEFORE_BREAKPOINTS -> "[before the breakpoints were set]";
                case NO_HIT -> "[no object was seen]";
              });
      stack = kind == null ? stack : withClass(stack, FrameKind.CLASS, kind.klass());
      writer.addWeighted(timeNanos, threadOf(tid), stack, weight);
    }
  }

  private int threadOf(int tid) {
    threadId.identify(pid, tid, System.nanoTime());
    return writer.threadOf(threadId);
  }

  private KeptStack withClass(KeptStack stack, FrameKind leaf, long klass) {
    Allocations reader = vm();
    if (reader != null && !isVmCurrent) {
      isVmCurrent = true;
      reader.targetAdvanced();
    }
    String name = reader == null ? null : reader.className(klass);
    return name == null ? stack : writer.push(stack, leaf, name);
  }

  private List<TlabContents> tlabsOf(int tid) {
    TlabSampler sampler = tlabs;
    return sampler == null ? List.of() : sampler.take(tid);
  }

  /** Null while a launched JVM has not got far enough to be read. */
  private @Nullable Allocations vm() {
    if (vm == null && (vm = writer.allocationsOf(pid)) != null) {
      Allocations forGate = vm.through(new ProcessMemory(pid));
      if (vm.usesTlabs()) {
        tlabs = new TlabSampler(forGate);
      } else {
        polled = new CountPoller(forGate, new ProcessFiles(pid));
      }
    }
    return vm;
  }
}
