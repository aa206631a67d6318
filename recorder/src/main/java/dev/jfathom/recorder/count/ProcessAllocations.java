package dev.jfathom.recorder.count;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.runtime.RuntimeAllocations;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.KeptThread;
import dev.jfathom.recorder.collect.OpenRuntime;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.collect.Stacks;
import dev.jfathom.recorder.collect.Target;
import dev.jfathom.recorder.perf.limit.HitObserver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one process's hits and counts of allocated bytes into samples. */
final class ProcessAllocations
    implements HitObserver, AllocationTotals.Sink<ProcessAllocations.Origin> {
  /** Where an object was allocated. */
  record Origin(KeptThread thread, KeptStack stack) {}

  /** About the fastest that a runtime zeroes a new object. It bounds the time between two hits. */
  private static final int CLEARED_BYTES_PER_NANO = 20;

  private final int pid;
  private final AllocationFunctions known;
  private final List<EntryPoint> functions;
  private final Collector collector;
  private final Stacks stacks;
  private final SeriesWriter writer;
  private final Thinning thinning;
  private final CountReader counts;
  private final StackSnapshot threadId = new StackSnapshot();

  /** The totals of the process's threads; null until {@link #start}. */
  private @Nullable AllocationTotals<Origin> totals;

  private @Nullable RuntimeAllocations runtime;
  private boolean isRuntimeCurrent;
  private long samples;

  // Once the runtime can be read, one of these is set, depending on whether it uses TLABs.
  private volatile @Nullable TlabSampler tlabs;
  private volatile @Nullable CountPoller polled;

  ProcessAllocations(
      int pid,
      AllocationFunctions known,
      List<EntryPoint> functions,
      Collector collector,
      SeriesWriter writer) {
    this.pid = pid;
    this.known = known;
    this.functions = functions;
    this.collector = collector;
    this.writer = writer;
    stacks = collector.stacks();
    thinning = new Thinning(writer.event().interval());
    counts = new CountReader(new ProcessFiles(pid));
  }

  /** Call when the breakpoints are switched on. For a new process, all bytes so far count too. */
  void start(boolean isNew) {
    int[] oldThreads = isNew ? new int[0] : new ProcessFiles(pid).threads();
    totals = new AllocationTotals<>(oldThreads, System.nanoTime(), this::tlabsOf, this);
    readCounts();
    requireNonNull(totals).missed(System.nanoTime());
  }

  /**
   * The functions that can be called in a tight loop. Without TLABs every object is a hit of one
   * function, and the other is never called.
   */
  List<EntryPoint> tightlyCalled() {
    RuntimeAllocations reader = runtime();
    return reader == null || reader.usesTlabs()
        ? List.of()
        : functions.stream().filter(function -> known.isOutsideTlab(function.name())).toList();
  }

  long samples() {
    return samples;
  }

  void batchStarted() {
    isRuntimeCurrent = false;
  }

  void called(EntryPoint function, Sample hit) {
    StackSnapshot snapshot = hit.snapshot();
    AllocationFunctions.Call call = known.read(function.name(), snapshot);
    if (call == null || totals == null) {
      return;
    }
    FrameKind leaf = call.isOutsideTlab() ? FrameKind.CLASS_OUTSIDE_BUFFER : FrameKind.CLASS;
    KeptStack stack = withClass(stacks.upToManaged(collector.walk(snapshot)), leaf, call.type());
    SeenObject<Origin> seen =
        new SeenObject<>(
            new Origin(collector.threadThen(snapshot), stack),
            Kind.of(call.type(), call.objectBytes()),
            snapshot.timeNanos(),
            hit.recordedNanos(),
            hit.weight());
    ThreadAllocations<Origin> thread = totals.threadOf(snapshot.tid());
    if (call.isOutsideTlab()) {
      thread.addOutsideTlab(seen, call.objectBytes());
    } else {
      thread.addInNewTlab(seen, call.objectBytes(), call.tlabBytes());
    }
  }

  /** Call after each drain. */
  void settle() {
    if (counts.isDue()) {
      readCounts();
    }
    if (totals != null) {
      totals.settle(System.nanoTime());
    }
  }

  void readCounts() {
    RuntimeAllocations reader = runtime();
    if (reader == null || totals == null) {
      return;
    }
    CountPoller poller = polled;
    if (poller != null) {
      poller.forEachLatest(totals::countedIfOpen);
    }
    AllocationTotals.Counts read = counts.read(reader);
    if (read != null) {
      totals.counted(read);
    }
  }

  /** Call at the end of a slice. */
  void flush(boolean isLast) {
    if (totals != null) {
      totals.flush(isLast, System.nanoTime());
    }
  }

  @Override
  public long observe(StackSnapshot hit) {
    AllocationFunctions.Call call = null;
    for (int i = 0; i < functions.size(); i++) {
      if (functions.get(i).address() == hit.registers().pc()) {
        call = known.read(functions.get(i).name(), hit);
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
      writer.addWeighted(timeNanos, origin.thread(), origin.stack(), weight);
    }
  }

  @Override
  public void unseen(
      int tid, long timeNanos, AllocationTotals.Gap gap, @Nullable Kind kind, double bytes) {
    long weight = thinning.weigh(bytes);
    if (weight > 0) {
      KeptStack stack =
          stacks.unsampled(
              switch (gap) {
                case BEFORE_BREAKPOINTS -> "[before the breakpoints were set]";
                case NO_HIT -> "[no object was seen]";
              });
      stack = kind == null ? stack : withClass(stack, FrameKind.CLASS, kind.klass());
      threadId.identify(pid, tid, System.nanoTime());
      writer.addWeighted(timeNanos, collector.threadThen(threadId), stack, weight);
    }
  }

  private KeptStack withClass(KeptStack stack, FrameKind leaf, long type) {
    RuntimeAllocations reader = runtime();
    if (reader != null && !isRuntimeCurrent) {
      isRuntimeCurrent = true;
      reader.targetAdvanced();
    }
    String name = reader == null ? null : reader.className(type);
    return name == null ? stack : stacks.push(stack, leaf, name);
  }

  private List<TlabContents> tlabsOf(int tid) {
    TlabSampler sampler = tlabs;
    return sampler == null ? List.of() : sampler.take(tid);
  }

  /**
   * The runtime's counts of allocations; null while a launched runtime has not got far enough to be
   * read.
   */
  private @Nullable RuntimeAllocations runtime() {
    Target target = runtime == null ? collector.targets().get(pid) : null;
    OpenRuntime open = target == null ? null : target.runtime();
    if (target != null && open != null) {
      runtime = open.newAllocations(target.memory());
      RuntimeAllocations forLimiter = open.newAllocations(new ProcessMemory(pid));
      if (forLimiter != null && forLimiter.usesTlabs()) {
        tlabs = new TlabSampler(forLimiter);
      } else if (forLimiter != null) {
        polled = new CountPoller(forLimiter, new ProcessFiles(pid));
      }
    }
    return runtime;
  }
}
