package dev.jfathom.recorder.collect;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.procedures.IntIntProcedure;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.SuspendHook;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.hotspot.HotSpotVm;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.process.unwind.JvmLibrary;
import dev.jfathom.recorder.capture.HeldSampleSink;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks each sample as it arrives, while its code is still there, and builds the slices. */
public final class SampleCollector implements HeldSampleSink, AutoCloseable {
  /** A launched java has loaded its VM well within this time. */
  private static final long LAUNCH_NANOS = 250_000_000;

  private static final long SLOW_LAUNCH_NANOS = 2_000_000_000;
  private static final String JNI_PREFIX = "Java_";
  private static final int SHORT_COPY = 48 << 10;

  /** With what the unwinders cache for them, this many frames take some megabytes. */
  private static final int TOLERATED_FRAMES = 8192;

  /** Frames in use are named again only once several times as many have been named. */
  private static final int TOLERATED_PER_USED_FRAME = 4;

  private final ThreadTable threads = new ThreadTable();
  private final IntLongHashMap samplesByProcess = new IntLongHashMap();
  private final StackBuilder stackBuilder;
  private final Targets targets;
  private final boolean launched;

  /** The first is the main one. */
  private final List<SeriesWriter> series = new ArrayList<>();

  private final List<CpuObserver> observers = new ArrayList<>();

  /** Null if CPU samples are taken for the observers alone. */
  private @Nullable SeriesWriter cpu;

  private FrameTable frames = new FrameTable();
  private long startNanos;
  private long sliceStartNanos;
  private long sampleCount;
  private boolean lastNeededHolding;
  private boolean lastEndedInLargeFrame;

  private SampleCollector(boolean fullStack, Precision.Policy policy) {
    stackBuilder = new StackBuilder(frames, fullStack);
    targets = new Targets(frames, fullStack, policy);
    launched = policy == Precision.Policy.SWITCH_ON;
  }

  /**
   * For a running process.
   *
   * @throws SetupException if it has a JVM that cannot be read
   */
  public static SampleCollector attach(int pid, boolean fullStack, boolean precise) {
    SampleCollector collector =
        new SampleCollector(
            fullStack, precise ? Precision.Policy.BORROW : Precision.Policy.LEAVE_ALONE);
    Target target = collector.targets.get(pid);
    try {
      target.awaitJvm();
      if (target.refusal().isPresent()) {
        throw target.refusal().get();
      }
      target.warmUp();
    } catch (RuntimeException | Error failure) {
      collector.close();
      throw failure;
    }
    // Libraries may come between now and the first news of them.
    target.codeChanged();
    return collector;
  }

  /** For a command that is about to start. */
  public static SampleCollector forLaunch(boolean fullStack) {
    // Its JVM must be opened before it compiles anything. Opening ours first loads our code.
    Target self =
        new Target(
            ProcessFiles.self().pid(), new FrameTable(), false, Precision.Policy.LEAVE_ALONE);
    self.awaitJvm();
    self.warmUp();
    self.release();
    return new SampleCollector(fullStack, Precision.Policy.SWITCH_ON);
  }

  /** Adds a series, which the engine's samples go to. */
  public void recordCpu(Event event) {
    cpu = newSeries(event);
  }

  public SeriesWriter newSeries(Event event) {
    series.add(new SeriesWriter(event, targets, threads, stackBuilder, observers));
    return series.getLast();
  }

  public void begin(long startNanos) {
    series.forEach(writer -> writer.cut(startNanos));
    this.startNanos = startNanos;
    sliceStartNanos = startNanos;
  }

  /** Call after each batch. True means that the next should come at once. */
  public boolean poll() {
    boolean namesChangeOften = threads.poll();
    return targets.poll()
        || namesChangeOften
        || (launched && System.nanoTime() - startNanos < LAUNCH_NANOS);
  }

  public long recordedCpuSamples() {
    return cpu == null ? 0 : sampleCount;
  }

  /** The CPU samples of each pid, since the caller last cleared this map. */
  public IntLongHashMap cpuSamplesByProcess() {
    return samplesByProcess;
  }

  public String runtime() {
    return targets.runtime();
  }

  /**
   * The processes whose exit was reported since the last call. Perf also reports one for a process
   * that runs on as a program that we may not sample.
   */
  public int[] takeDeparted() {
    return targets.takeDeparted();
  }

  public boolean sawJvm() {
    return targets.sawJvm();
  }

  public List<Finding> findings() {
    return targets.findings();
  }

  /** Adds the samples that CPU time with none would have given. */
  public void addUnsampled(int pid, String program, String cause, int count) {
    if (cpu != null) {
      addRow(
          cpu,
          sliceStartNanos,
          threads.slotOfUnknown(pid, program),
          stackBuilder.unsampled(cause),
          count);
    }
  }

  /**
   * Hands over the samples since the last cut, and forgets them. The numbers of stacks and threads
   * start anew; the table of frames is the one that the unwinders keep using.
   */
  public Profile cut(RecordingInfo info) {
    sliceStartNanos += info.duration().toNanos();
    List<Series> full = series.stream().map(writer -> writer.cut(sliceStartNanos)).toList();
    ThreadTable.Slice sampled = threads.cut();
    full.forEach(one -> one.samples().renumberThreads(sampled.numberOfSlot()));
    return new Profile(info, frames, stackBuilder.cut(), sampled.threads(), full);
  }

  /**
   * Call right after a cut, with the number of frames in its slice. Where most known frames were
   * not among them, as when classes come and go, all are forgotten.
   */
  public void forgetUnusedFrames(int used) {
    if (frames.size() > TOLERATED_FRAMES + TOLERATED_PER_USED_FRAME * used) {
      frames = new FrameTable();
      stackBuilder.useFrames(frames);
      targets.useFrames(frames);
    }
  }

  @Override
  public void batchStarted() {
    targets.advanced();
  }

  @Override
  public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    Target target = targets.get(snapshot.pid());
    WalkedStack walked = walk(target, snapshot);
    threads.expectRenamings();
    add(target, snapshot, walked, stackBuilder.intern(walked, kernelChain, kernelDepth), 1);
  }

  @Override
  public void heldSample(StackSnapshot snapshot, int count, boolean inSystemCall) {
    Target target = targets.get(snapshot.pid());
    WalkedStack walked = walk(target, snapshot);
    if (count > 0) {
      add(target, snapshot, walked, stackBuilder.internHeld(walked, inSystemCall), count);
    }
  }

  @Override
  public boolean lastNeededHolding() {
    return lastNeededHolding;
  }

  @Override
  public boolean lastEndedInLargeFrame() {
    return lastEndedInLargeFrame;
  }

  @Override
  public @Nullable SuspendHook hookOf(int pid) {
    return targets.hookOf(pid);
  }

  @Override
  public void forEachSampledThread(IntIntProcedure action) {
    threads.forEachSampled(action);
  }

  private WalkedStack walk(Target target, StackSnapshot snapshot) {
    WalkedStack walked = target.walk(snapshot);
    lastEndedInLargeFrame = endsInNativeMethod(walked);
    lastNeededHolding =
        (walked.onVirtualThread()
                || (walked.stopReason() == StopReason.COPY_EXHAUSTED
                    && (lastEndedInLargeFrame || !isStartingJvm(snapshot, walked))))
            && !target.isReaped();
    return walked;
  }

  private boolean endsInNativeMethod(WalkedStack walked) {
    return walked.stopReason() == StopReason.COPY_EXHAUSTED
        && walked.depth() > 0
        && frames.get(walked.frame(walked.depth() - 1)).routine().name().startsWith(JNI_PREFIX);
  }

  /**
   * Perf's copy ends at a page that was never touched, and a JVM starts in a frame that has some. A
   * hold would come too late for that, and cost the main thread its kernel frames for a second.
   */
  private boolean isStartingJvm(StackSnapshot snapshot, WalkedStack walked) {
    return launched
        && snapshot.timeNanos() - startNanos < SLOW_LAUNCH_NANOS
        && snapshot.stackLength() < SHORT_COPY
        && IntStream.range(0, walked.depth())
            .noneMatch(i -> frames.get(walked.frame(i)).isManaged());
  }

  private void add(
      Target target, StackSnapshot snapshot, WalkedStack walked, int stack, int count) {
    long time = snapshot.timeNanos();
    KeptThread thread = threads.at(target, snapshot);
    if (cpu != null) {
      int slot =
          walked.onVirtualThread()
              ? threads.slotOfVirtual(target, HotSpotVm.virtualThreadName(snapshot))
              : threads.slotOf(thread);
      addRow(cpu, time, slot, stack, count);
    }
    sampleCount += count;
    samplesByProcess.addTo(snapshot.pid(), count);
    for (int i = 0; i < observers.size(); i++) {
      observers
          .get(i)
          .cpuSample(snapshot.pid(), snapshot.tid(), time, thread, stackBuilder.lend(stack));
    }
  }

  private static void addRow(SeriesWriter cpu, long timeNanos, int thread, int stack, int count) {
    cpu.addRow(
        timeNanos, thread, stack, count, count * cpu.event().interval(), ThreadState.RUNNING);
  }

  @Override
  public void codeMapped(int pid, Mapping code) {
    targets.codeMapped(pid, code);
    if (JvmLibrary.isAt(code.path())) {
      targets.get(pid).awaitJvm();
    }
  }

  @Override
  public void execed(int pid) {
    targets.drop(pid);
    threads.replaced(pid);
  }

  @Override
  public void threadNamed(int pid, int tid, String comm, long timeNanos) {
    threads.renamed(tid, comm, timeNanos);
  }

  @Override
  public void threadStarted(int pid, int tid, int parentTid) {
    if (pid == tid) {
      targets.drop(pid);
    }
    threads.started(tid, parentTid);
  }

  @Override
  public void threadExited(int pid, int tid) {
    observers.forEach(observer -> observer.threadExited(pid, tid));
    threads.exited(tid);
    // The first thread usually goes first when a process exits, and others still have samples.
    if (pid == tid) {
      targets.exiting(pid);
    }
  }

  @Override
  public void close() {
    targets.release();
  }
}
