package dev.jfathom.recorder.count;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.runtime.AllocationFunctions;
import dev.jfathom.core.runtime.RuntimeProvider;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.recorder.collect.Collector;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.limit.HitObserver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Attributes bytes to stacks and classes, by the arguments of a runtime's {@link
 * AllocationFunctions}.
 */
final class AllocationWatch implements Watch, HitObserver {
  private final SeriesWriter writer;
  private final Collector collector;

  /** The state of each process, by pid. The rate limiter's thread reads this map too. */
  private final Map<Integer, ProcessAllocations> processes = new ConcurrentHashMap<>();

  private boolean sawJvmWithoutTlabs;
  private boolean started;
  private boolean stopped;
  private long samplesOfEnded;

  AllocationWatch(Collector collector, SeriesWriter writer) {
    this.collector = collector;
    this.writer = writer;
  }

  @Override
  public List<EntryPoint> find(List<NativeModule> modules) {
    for (NativeModule module : modules) {
      AllocationFunctions known = functionsIn(module);
      if (known != null) {
        Map<String, EntryPoint> byName = new LinkedHashMap<>();
        module
            .functionsStarting(known.symbolPrefix())
            .forEach(f -> byName.putIfAbsent(f.name(), f));
        return known.choose(List.copyOf(byName.keySet())).stream().map(byName::get).toList();
      }
    }
    return List.of();
  }

  private static @Nullable AllocationFunctions functionsIn(NativeModule module) {
    RuntimeProvider runtime = Runtimes.withLibrary(module.fileName());
    return runtime == null ? null : runtime.allocationFunctions().orElse(null);
  }

  @Override
  public String whyAbsent() {
    return "allocations are those of a HotSpot JVM, and none was found; .NET's library has no"
        + " symbols by which to find its allocator; for native code, use -e malloc";
  }

  @Override
  public boolean waitsForLibrary() {
    return false;
  }

  @Override
  public Optional<Detail> tightLoopError(double factor) {
    return sawJvmWithoutTlabs
        ? Optional.of(new Detail.TightAllocationLoop(factor))
        : Optional.empty();
  }

  /** Without TLABs every object is a hit, and the other function is never called. */
  @Override
  public List<EntryPoint> tightlyCalled(int pid, List<EntryPoint> functions) {
    ProcessAllocations allocations = functions.isEmpty() ? null : allocationsOf(pid, functions);
    List<EntryPoint> tight = allocations == null ? List.of() : allocations.tightlyCalled();
    sawJvmWithoutTlabs |= !tight.isEmpty();
    return tight;
  }

  @Override
  public HitObserver observer() {
    return this;
  }

  @Override
  public void armed(int pid, List<EntryPoint> functions) {
    ProcessAllocations allocations = allocationsOf(pid, functions);
    if (started) {
      allocations.start(/* isNew= */ true);
    }
  }

  @Override
  public void disarmed(int pid) {
    ProcessAllocations process = processes.remove(pid);
    if (process != null) {
      process.flush(true);
      samplesOfEnded += process.samples();
    }
  }

  @Override
  public void started() {
    started = true;
    processes.values().forEach(allocations -> allocations.start(/* isNew= */ false));
  }

  @Override
  public void stopped() {
    if (!stopped) {
      stopped = true;
      processes.values().forEach(ProcessAllocations::readCounts);
    }
  }

  @Override
  public void batchStarted() {
    processes.values().forEach(ProcessAllocations::batchStarted);
  }

  @Override
  public void called(EntryPoint function, Sample hit) {
    ProcessAllocations process = processes.get(hit.snapshot().pid());
    if (process != null) {
      process.called(function, hit);
    }
  }

  @Override
  public void settle(boolean flush) {
    for (ProcessAllocations process : processes.values()) {
      if (flush) {
        process.flush(stopped);
      } else if (!stopped) {
        process.settle();
      }
    }
  }

  @Override
  public long samples() {
    return samplesOfEnded
        + processes.values().stream().mapToLong(ProcessAllocations::samples).sum();
  }

  @Override
  public long observe(StackSnapshot hit) {
    ProcessAllocations process = processes.get(hit.pid());
    return process == null ? 0 : process.observe(hit);
  }

  private ProcessAllocations allocationsOf(int pid, List<EntryPoint> functions) {
    return processes.computeIfAbsent(
        pid,
        _ -> {
          AllocationFunctions known =
              collector.targets().get(pid).modules().stream()
                  .map(AllocationWatch::functionsIn)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElseThrow();
          return new ProcessAllocations(pid, known, functions, collector, writer);
        });
  }

  @Override
  public long poll() {
    long nanos = Long.MAX_VALUE;
    for (ProcessAllocations process : processes.values()) {
      nanos = Math.min(nanos, process.poll());
    }
    return nanos;
  }
}
