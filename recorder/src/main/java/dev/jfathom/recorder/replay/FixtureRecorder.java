package dev.jfathom.recorder.replay;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.HeldThreadHook;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Engines;
import dev.jfathom.recorder.RecordingOptions;
import dev.jfathom.recorder.capture.Engine;
import dev.jfathom.recorder.capture.HeldSampleSink;
import dev.jfathom.recorder.find.TargetCheck;
import dev.jfathom.recorder.target.ProcessImages;
import dev.jfathom.recorder.target.Unwinding;
import java.time.Duration;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Samples a running process until a wanted sample comes, and makes a fixture of it. */
public final class FixtureRecorder {
  /** Short, since what is wanted is often rare. */
  private static final Duration INTERVAL = Duration.ofNanos(250_000);

  private static final long DRAIN_NANOS = 5_000_000;

  private final int pid;
  private final RecordingOptions options;
  private final ProcessMemory memory;
  private final ImageSource images;
  private final FrameTable frames = new FrameTable();
  private final Unwinding live;
  private final @Nullable HeldThreadHook hook;

  /**
   * Opens the process, and changes nothing in it.
   *
   * @param hold whether to take samples by holding threads, and not by perf
   * @throws SetupException if it cannot be recorded
   */
  public FixtureRecorder(int pid, boolean hold) {
    TargetCheck.check(pid);
    this.pid = pid;
    options =
        new RecordingOptions(
            INTERVAL, null, true, false, hold ? EngineChoice.STOP : EngineChoice.PERF);
    memory = new ProcessMemory(pid);
    ProcessFiles files = new ProcessFiles(pid);
    images = new ProcessImages(files);
    live = new Unwinding(files.architecture(), memory, images, frames, true);
    live.openRunningJvm();
    hook = live.newHeldThreadHook(new ProcessMemory(pid)).orElse(null);
  }

  /**
   * The first wanted sample that replays as it was walked.
   *
   * @throws SetupException if none comes in time
   */
  public Fixture record(
      String name, BiPredicate<StackSnapshot, NamedStack> wanted, Duration patience) {
    Search search = new Search(name, wanted);
    try (Engine engine = Engines.attach(pid, options, search)) {
      live.refreshCode();
      engine.start();
      long start = System.nanoTime();
      while (search.found == null
          && System.nanoTime() - start < patience.toNanos()
          && memory.access() != ProcessMemory.Access.GONE) {
        engine.await(DRAIN_NANOS);
        engine.drain();
      }
    }
    if (search.found == null) {
      throw new SetupException(
          "no fixture: of %d samples, %d were wanted and none could be replayed; keep the process"
                  .formatted(search.samples, search.wantedSamples)
              + " busy, and wait longer");
    }
    return search.found;
  }

  /** Call this before walking snapshots that were taken after the last call. */
  public void targetAdvanced() {
    live.openRunningJvm();
    live.targetAdvanced();
  }

  public NamedStack walk(StackSnapshot snapshot) {
    return NamedStack.of(live.walk(snapshot), frames);
  }

  /** Null if the process has changed since the sample was walked. */
  public @Nullable Fixture capture(String name, StackSnapshot snapshot, NamedStack walked) {
    Fixture fixture = Fixture.of(name, snapshot);
    Memory keptMemory = fixture.memory().filledFrom(memory);
    ImageSource keptImages = fixture.code().filledFrom(images, fixture.architecture());
    for (boolean fullStack : new boolean[] {true, false}) {
      // Unwinders that have cached nothing read all that a replay will.
      Unwinding fresh =
          new Unwinding(
              fixture.architecture(), keptMemory, keptImages, new FrameTable(), fullStack);
      fresh.openJvm();
      fresh.runtime();
      fresh.walk(snapshot);
      fresh.targetAdvanced();
      fresh.walk(snapshot);
    }
    if (!replays(fixture, walked)) {
      return null;
    }
    // The callers that a failed walk missed are what a fix will have to find.
    Fixture kept = walked.isComplete() ? cutAtRoot(fixture, walked) : fixture;
    Redaction.apply(kept, walked.frames(), () -> replays(kept, walked));
    return kept;
  }

  private static boolean replays(Fixture fixture, NamedStack walked) {
    try {
      Replay replay = new Replay(fixture, true);
      return replay.walk(fixture.snapshot()).equals(walked) && replay.unrecorded().isEmpty();
    } catch (SetupException jvmUnreadable) {
      return false;
    }
  }

  private static Fixture cutAtRoot(Fixture fixture, NamedStack walked) {
    Replay replay = new Replay(fixture, true);
    int tooShort = -1;
    int enough = fixture.stackLength();
    while (enough - tooShort > 1) {
      int middle = (tooShort + enough) >>> 1;
      if (replay.walk(fixture.cutTo(middle).snapshot()).equals(walked)) {
        enough = middle;
      } else {
        tooShort = middle;
      }
    }
    return fixture.cutTo(enough);
  }

  private final class Search implements HeldSampleSink {
    private final String name;
    private final BiPredicate<StackSnapshot, NamedStack> wanted;
    private long samples;
    private long wantedSamples;
    private @Nullable Fixture found;

    Search(String name, BiPredicate<StackSnapshot, NamedStack> wanted) {
      this.name = name;
      this.wanted = wanted;
    }

    @Override
    public void batchStarted() {
      targetAdvanced();
    }

    @Override
    public void sample(StackSnapshot snapshot, long[] kernelChain, int kernelDepth) {
      consider(snapshot);
    }

    private void consider(StackSnapshot snapshot) {
      if (found == null && snapshot.stackLength() > 0) {
        NamedStack walked = walk(snapshot);
        samples++;
        if (wanted.test(snapshot, walked)) {
          wantedSamples++;
          found = capture(name, snapshot, walked);
        }
      }
    }

    @Override
    public void heldSample(StackSnapshot snapshot, int count, boolean inSystemCall) {
      consider(snapshot);
    }

    @Override
    public boolean lastNeededHolding() {
      return false;
    }

    @Override
    public @Nullable HeldThreadHook hookOf(int pid) {
      return hook;
    }

    @Override
    public void codeMapped(int pid, Mapping code) {
      if (!code.path().isEmpty()) {
        live.refreshCode();
      }
    }

    @Override
    public void execed(int pid) {
      throw new SetupException("the process started another program: record it again");
    }

    @Override
    public void threadNamed(int pid, int tid, String comm, long timeNanos) {}

    @Override
    public void threadStarted(int pid, int tid, int parentTid) {}

    @Override
    public void threadExited(int pid, int tid) {}
  }
}
