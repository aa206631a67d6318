package dev.jfathom.recorder.collect;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.hotspot.VmThreads;
import dev.jfathom.hotspot.alloc.Allocations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks the snapshots of one event, and adds their rows to the present slice. */
public final class SeriesWriter {
  private static final long[] NO_KERNEL_FRAMES = {};

  private final Event event;
  private final Targets targets;
  private final ThreadTable threads;
  private final StackBuilder stacks;
  private final List<CpuObserver> observers;
  private Samples samples = new Samples();
  private long sliceStartNanos;
  private boolean lastWasStale;

  SeriesWriter(
      Event event,
      Targets targets,
      ThreadTable threads,
      StackBuilder stacks,
      List<CpuObserver> observers) {
    this.event = event;
    this.targets = targets;
    this.threads = threads;
    this.stacks = stacks;
    this.observers = observers;
  }

  public Event event() {
    return event;
  }

  /** When the present slice began. What a row spans beyond the end of its slice is dropped. */
  public long sliceStartNanos() {
    return sliceStartNanos;
  }

  public void observeCpu(CpuObserver observer) {
    observers.add(observer);
  }

  public Architecture architectureOf(int pid) {
    return targets.get(pid).architecture();
  }

  /** For a process's threads that keep still; null while it has no JVM. */
  public @Nullable VmThreads vmThreadsOf(int pid) {
    return targets.get(pid).vmThreads();
  }

  /** Null while the process has no JVM. */
  public @Nullable Allocations allocationsOf(int pid) {
    return targets.get(pid).allocations();
  }

  /** What a process has loaded, as far as the engine has told. */
  public List<NativeModule> modulesOf(int pid) {
    return targets.get(pid).modules();
  }

  /** Every snapshot that is walked from now until the next call was taken before this one. */
  public void batchStarted() {
    targets.advanced();
  }

  public KeptStack walk(StackSnapshot snapshot) {
    return walk(snapshot, NO_KERNEL_FRAMES, 0);
  }

  public KeptStack walk(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    WalkedStack walked = targets.get(snapshot.pid()).walk(snapshot);
    lastWasStale = walked.stopReason() == StopReason.STALE_CODE;
    return stacks.keep(stacks.intern(walked, kernelChain, kernelDepth));
  }

  /** Whether code may have been replaced between the last walk's snapshot and the walk. */
  public boolean lastWasStale() {
    return lastWasStale;
  }

  /** The stack with one more frame on top. */
  public KeptStack push(KeptStack stack, FrameKind kind, String name) {
    return stacks.keep(stacks.push(stacks.numberOf(stack), Frame.of(kind, Routine.named(name))));
  }

  /** Without the native frames that the innermost Java frame has called. */
  public KeptStack upToJava(KeptStack stack) {
    return stacks.keep(stacks.upToJava(stacks.numberOf(stack)));
  }

  /** Stands for a stack that is not known. */
  public KeptStack unsampled(String cause) {
    return stacks.keep(stacks.unsampled(cause));
  }

  /** Its number in the present slice. Asking also lets go of the slice that it came from. */
  public int numberOf(KeptStack stack) {
    return stacks.numberOf(stack);
  }

  /** Reads a thread's name. Gives the same object as long as that is unchanged. */
  public KeptThread threadNow(int pid, int tid) {
    return threads.now(targets.get(pid), tid);
  }

  /** The snapshot's thread, under the name that it had then. */
  public KeptThread threadThen(StackSnapshot snapshot) {
    return threads.at(targets.get(snapshot.pid()), snapshot);
  }

  /** Adds a row of samples that each stand for an interval. The time is the monotonic clock's. */
  public void add(
      long timeNanos, KeptThread thread, KeptStack stack, int count, ThreadState state) {
    addRow(
        timeNanos,
        threads.slotOf(thread),
        stacks.numberOf(stack),
        count,
        count * event.interval(),
        state);
  }

  /** Stands for {@link #threadThen} in the present slice. */
  public int threadOf(StackSnapshot snapshot) {
    return threads.slotOf(threadThen(snapshot));
  }

  /** Adds one sample of a running thread, with a weight in the event's unit. */
  public void addWeighted(long timeNanos, int thread, KeptStack stack, long weight) {
    addRow(timeNanos, thread, stacks.numberOf(stack), 1, weight, ThreadState.RUNNING);
  }

  void addRow(long timeNanos, int thread, int stack, int count, long weight, ThreadState state) {
    samples.add(Math.max(0, timeNanos - sliceStartNanos), thread, stack, count, weight, state);
  }

  /** Hands over the rows so far, and starts a slice. */
  Series cut(long nextStartNanos) {
    if (event.stepNanos() > 0) {
      samples.endAt(nextStartNanos - sliceStartNanos, event.stepNanos());
    }
    Series full = new Series(event, samples);
    samples = new Samples();
    sliceStartNanos = nextStartNanos;
    return full;
  }
}
