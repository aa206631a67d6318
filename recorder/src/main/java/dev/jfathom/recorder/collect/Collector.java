package dev.jfathom.recorder.collect;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.source.SuspendHooks;
import java.util.ArrayList;
import java.util.List;

/**
 * The state that all events of a recording share: its processes, threads and stacks. It walks
 * snapshots, and cuts the slices. Only the recording's thread uses it.
 */
public final class Collector implements AutoCloseable {
  /**
   * Drains are urgent for this long after a launch. A launched java has loaded its VM well within
   * this time.
   */
  private static final long LAUNCH_NANOS = 250_000_000;

  /**
   * The table of frames is never reset while it has at most this many. With the unwinders' caches
   * they take a few MB.
   */
  private static final int TOLERATED_FRAMES = 8192;

  /**
   * The table may also keep this many frames for each one in use, since a reset means naming the
   * frames in use again.
   */
  private static final int TOLERATED_PER_USED_FRAME = 4;

  private static final long[] NO_KERNEL_FRAMES = {};

  /** Counts that show how fast the target changes: of known frames, walks, and stale walks. */
  public record Totals(int frames, long walks, long stale) {}

  private final ThreadTable threads = new ThreadTable();
  private final Targets.Settings settings;
  private final Stacks stacks;
  private final Targets targets;

  /** One writer for each event. The first belongs to the main event. */
  private final List<SeriesWriter> series = new ArrayList<>();

  private long startNanos;
  private long sliceStartNanos;
  private long walks;
  private long staleWalks;
  private boolean lastWasStale;

  private Collector(boolean fullStack, Precision.Policy policy) {
    settings = new Targets.Settings(fullStack, policy);
    stacks = new Stacks(new FrameTable(), fullStack);
    targets = new Targets(stacks.frames(), settings);
  }

  /**
   * Creates a collector for a running process.
   *
   * @throws SetupException if it has a runtime that cannot be read
   */
  public static Collector attach(int pid, boolean fullStack, boolean precise) {
    Collector collector =
        new Collector(
            fullStack, precise ? Precision.Policy.WHILE_RECORDING : Precision.Policy.LEAVE_ALONE);
    try {
      Target target = collector.targets.get(pid);
      target.prepare();
      target.checkAccepted();
    } catch (RuntimeException | Error failure) {
      collector.close();
      throw failure;
    }
    return collector;
  }

  /** Creates a collector for a command that is about to start. */
  public static Collector forLaunch(boolean fullStack) {
    // The command's runtime must be opened before it compiles anything. Opening our own process
    // first loads the classes for that, which saves the time later.
    Targets.Settings ours = new Targets.Settings(false, Precision.Policy.LEAVE_ALONE);
    Target self = new Target(ProcessFiles.self().pid(), new FrameTable(), ours);
    self.prepare();
    self.release();
    return new Collector(fullStack, Precision.Policy.FOR_GOOD);
  }

  public Targets targets() {
    return targets;
  }

  public ThreadTable threads() {
    return threads;
  }

  public Stacks stacks() {
    return stacks;
  }

  /** The suspend hooks of the runtimes that have been opened. */
  public SuspendHooks hooks() {
    return settings.hooks();
  }

  public SeriesWriter newSeries(Event event) {
    series.add(new SeriesWriter(event, threads, stacks));
    return series.getLast();
  }

  public void begin(long startNanos) {
    series.forEach(writer -> writer.cut(startNanos));
    this.startNanos = startNanos;
    sliceStartNanos = startNanos;
  }

  /** Call after each drain. Returns whether the next drain should come without delay. */
  public boolean poll() {
    boolean namesChangeOften = threads.poll();
    return targets.poll()
        || namesChangeOften
        || (settings.isLaunched() && System.nanoTime() - startNanos < LAUNCH_NANOS);
  }

  public KeptStack walk(StackSnapshot snapshot) {
    return walk(snapshot, NO_KERNEL_FRAMES, 0);
  }

  public KeptStack walk(Sample sample) {
    return walk(sample.snapshot(), sample.kernelChain(), sample.kernelDepth());
  }

  /** Walks a snapshot. The result is valid until the next walk. */
  WalkedStack walk(Target target, StackSnapshot snapshot) {
    WalkedStack walked = target.walk(snapshot);
    lastWasStale = walked.stopReason() == StopReason.STALE_CODE;
    walks++;
    staleWalks += lastWasStale ? 1 : 0;
    return walked;
  }

  public Totals totals() {
    return new Totals(stacks.frames().size(), walks, staleWalks);
  }

  /** Whether code may have been replaced between the last walk's snapshot and the walk. */
  public boolean lastWasStale() {
    return lastWasStale;
  }

  /** Reads a thread's name. Gives the same object as long as that is unchanged. */
  public KeptThread threadNow(int pid, int tid) {
    return threads.now(targets.get(pid), tid);
  }

  /** The snapshot's thread, under the name that it had then. */
  public KeptThread threadThen(StackSnapshot snapshot) {
    return threads.at(targets.get(snapshot.pid()), snapshot);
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
    return new Profile(info, stacks.frames(), stacks.cut(), sampled.threads(), full);
  }

  /**
   * Forgets all frames if most are no longer in use, as when the target keeps loading and unloading
   * classes. Call right after a cut, with the number of frames that its slice used.
   */
  public void forgetUnusedFrames(int used) {
    if (stacks.frames().size() > TOLERATED_FRAMES + TOLERATED_PER_USED_FRAME * used) {
      stacks.useFrames(new FrameTable());
      targets.useFrames(stacks.frames());
    }
  }

  @Override
  public void close() {
    targets.release();
  }

  private KeptStack walk(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
    WalkedStack walked = walk(targets.get(snapshot.pid()), snapshot);
    return stacks.keep(stacks.intern(snapshot.tid(), walked, kernelChain, kernelDepth));
  }
}
