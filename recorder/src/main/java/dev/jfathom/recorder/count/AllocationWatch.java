package dev.jfathom.recorder.count;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.hotspot.alloc.SlowPath;
import dev.jfathom.recorder.collect.SeriesWriter;
import dev.jfathom.recorder.perf.limit.HitObserver;
import dev.jfathom.recorder.perf.limit.HitSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Attributes bytes to stacks and classes, by the arguments of the VM's slow paths. */
final class AllocationWatch implements Watch, HitObserver {
  private final SeriesWriter writer;
  private final Map<Integer, List<EntryPoint>> armedBeforeStart = new HashMap<>();

  /** The gate's thread reads it too. */
  private final Map<Integer, JvmAllocations> jvms = new ConcurrentHashMap<>();

  private boolean sawJvmWithoutTlabs;
  private boolean started;
  private boolean stopped;
  private long samplesOfEnded;

  AllocationWatch(SeriesWriter writer) {
    this.writer = writer;
  }

  @Override
  public List<EntryPoint> find(List<NativeModule> modules) {
    List<EntryPoint> functions = new ArrayList<>();
    for (NativeModule module : modules) {
      if (module.fileName().equals(HotSpotVm.LIBRARY) && functions.isEmpty()) {
        for (SlowPath path : SlowPath.values()) {
          functions.add(find(module, path));
        }
      }
    }
    return functions;
  }

  private static EntryPoint find(NativeModule vm, SlowPath path) {
    return vm.functionsStarting(SlowPath.PREFIX).stream()
        .filter(function -> path.isNamed(function.name()))
        .findFirst()
        .orElseThrow(() ->
            new SetupException(
                "libjvm.so has no symbols for AllocTracer: install the JDK's debug symbols (such as"
                    + " openjdk-21-dbg), or use a build that is not stripped, such as Temurin"));
  }

  @Override
  public String whyAbsent() {
    return "allocations are those of a HotSpot JVM, and none was found; for native code, use -e"
        + " malloc";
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
    Allocations vm = functions.isEmpty() ? null : writer.allocationsOf(pid);
    sawJvmWithoutTlabs |= vm != null && !vm.usesTlabs();
    return vm == null || vm.usesTlabs()
        ? List.of()
        : functions.stream().filter(function -> SlowPath.isOutsideTlab(function.name())).toList();
  }

  @Override
  public HitObserver observer() {
    return this;
  }

  @Override
  public void armed(int pid, List<EntryPoint> functions) {
    if (started) {
      jvms.put(pid, new JvmAllocations(pid, true, functions, writer));
    } else {
      armedBeforeStart.put(pid, functions);
    }
  }

  @Override
  public void disarmed(int pid) {
    JvmAllocations jvm = jvms.remove(pid);
    if (jvm != null) {
      jvm.flush(true);
      samplesOfEnded += jvm.samples();
    }
  }

  @Override
  public void started() {
    started = true;
    armedBeforeStart.forEach(
        (pid, functions) -> jvms.put(pid, new JvmAllocations(pid, false, functions, writer)));
  }

  @Override
  public void stopped() {
    if (!stopped) {
      stopped = true;
      jvms.values().forEach(JvmAllocations::readCounts);
    }
  }

  @Override
  public void batchStarted() {
    jvms.values().forEach(JvmAllocations::batchStarted);
  }

  @Override
  public void called(EntryPoint function, StackSnapshot snapshot, HitSink.Weight weight) {
    JvmAllocations jvm = jvms.get(snapshot.pid());
    if (jvm != null) {
      jvm.called(function, snapshot, weight);
    }
  }

  @Override
  public void settle(boolean flush) {
    for (JvmAllocations jvm : jvms.values()) {
      if (flush) {
        jvm.flush(stopped);
      } else if (!stopped) {
        jvm.settle();
      }
    }
  }

  @Override
  public long samples() {
    return samplesOfEnded + jvms.values().stream().mapToLong(JvmAllocations::samples).sum();
  }

  @Override
  public long observe(StackSnapshot hit) {
    JvmAllocations jvm = jvms.get(hit.pid());
    return jvm == null ? 0 : jvm.observe(hit);
  }

  @Override
  public long poll() {
    long nanos = Long.MAX_VALUE;
    for (JvmAllocations jvm : jvms.values()) {
      nanos = Math.min(nanos, jvm.poll());
    }
    return nanos;
  }
}
