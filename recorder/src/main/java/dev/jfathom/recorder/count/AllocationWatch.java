package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.hotspot.alloc.Allocations;
import dev.jfathom.hotspot.alloc.SlowPath;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.collect.KeptStack;
import dev.jfathom.recorder.collect.SeriesWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Attributes bytes to stacks and classes, by the arguments of the VM's slow paths. */
final class AllocationWatch implements Watch {
  /** An array of 2^31 longs; a larger size is junk. */
  private static final long MAX_BYTES = 1L << 35;

  /** Nothing tells of ended threads here, so all start afresh at this number. */
  private static final int MAX_THREADS = 1 << 13;

  private final SeriesWriter writer;
  private final Ledger<Row> ledger;
  private final IntObjectHashMap<TlabWeights> weightsByTid = new IntObjectHashMap<>();

  /** The processes that have been read since the batch started. */
  private final IntHashSet current = new IntHashSet();

  private long samples;

  private record Row(long timeNanos, int thread, KeptStack stack) {}

  AllocationWatch(SeriesWriter writer) {
    this.writer = writer;
    ledger =
        new Ledger<>(
            this::bytesOf,
            (row, bytes) -> writer.addWeighted(row.timeNanos(), row.thread(), row.stack(), bytes));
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
  public void armed(int pid) {
    ledger.knowThreads(new ProcessFiles(pid).threads());
  }

  @Override
  public void batchStarted() {
    current.clear();
  }

  @Override
  public void called(EntryPoint function, StackSnapshot snapshot, double scale) {
    boolean outside = SlowPath.isOutsideTlab(function.name());
    int sizesAt = SlowPath.firstSizeArgument(function.name());
    long first = argument(snapshot, sizesAt);
    long objectBytes = outside ? first : argument(snapshot, sizesAt + 1);
    if (objectBytes <= 0 || objectBytes > first || first > MAX_BYTES) {
      return;
    }
    TlabWeights weights = weightsOf(snapshot.tid());
    long bytes = outside ? weights.outsideTlab(first) : weights.inNewTlab(objectBytes, first);
    Ledger<Row>.Account account =
        ledger.accountOf(snapshot.pid(), snapshot.tid(), snapshot.timeNanos());
    account.count(bytes, scale);
    long weight = Thinning.weigh(scale * bytes, writer.event().interval());
    if (weight > 0) {
      samples++;
      KeptStack stack = stackOf(snapshot, outside);
      account.add(new Row(snapshot.timeNanos(), writer.threadOf(snapshot), stack), weight);
    }
  }

  private static long argument(StackSnapshot snapshot, int index) {
    Registers registers = snapshot.registers();
    int register = registers.architecture().argumentRegister(index);
    // On the stack, the return address comes first.
    return register >= 0
        ? registers.get(register)
        : snapshot.word(registers.sp() + (index + 1L) * registers.wordSize());
  }

  private TlabWeights weightsOf(int tid) {
    TlabWeights weights = weightsByTid.get(tid);
    if (weights == null) {
      if (weightsByTid.size() >= MAX_THREADS) {
        weightsByTid.clear();
      }
      weights = new TlabWeights();
      weightsByTid.put(tid, weights);
    }
    return weights;
  }

  private KeptStack stackOf(StackSnapshot snapshot, boolean outsideTlab) {
    KeptStack stack = writer.upToJava(writer.walk(snapshot));
    Allocations vm = allocationsOf(snapshot.pid());
    long klass = argument(snapshot, SlowPath.CLASS_ARGUMENT);
    String name = vm == null ? null : vm.className(klass);
    return name == null
        ? stack
        : writer.push(stack, outsideTlab ? FrameKind.CLASS_OUTSIDE_BUFFER : FrameKind.CLASS, name);
  }

  @Override
  public void settle(boolean flush) {
    current.clear();
    ledger.settle(System.nanoTime(), flush);
  }

  @Override
  public long samples() {
    return samples;
  }

  private long bytesOf(int pid, int tid) {
    Allocations vm = allocationsOf(pid);
    return vm == null ? Allocations.UNKNOWN : vm.bytesOf(new ProcessFiles(pid).innerThreadId(tid));
  }

  private @Nullable Allocations allocationsOf(int pid) {
    Allocations vm = writer.allocationsOf(pid);
    if (vm != null && current.add(pid)) {
      vm.targetAdvanced();
    }
    return vm;
  }
}
