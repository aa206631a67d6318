package dev.jfathom.process.replay;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.process.unwind.ProcessImages;
import dev.jfathom.process.unwind.Unwinding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks snapshots of a running process, and makes fixtures of them. */
public final class FixtureMaker {
  private final ProcessMemory memory;
  private final ImageSource images;
  private final FrameTable frames = new FrameTable();
  private final Unwinding live;

  /** A replay has no PDBs, so the walks that it must equal are made without them too. */
  private record WithoutDebugFiles(ImageSource process) implements ImageSource {
    @Override
    public List<Mapping> mappings() {
      return process.mappings();
    }

    @Override
    public List<StoredFile> candidates(Mapping mapping) {
      return process.candidates(mapping);
    }

    @Override
    public List<FileTree> debugRoots() {
      return process.debugRoots();
    }

    @Override
    public Optional<StoredFile> debugFile(String path) {
      return Optional.empty();
    }
  }

  /**
   * Opens the process, and changes nothing in it.
   *
   * @throws SetupException if it cannot be read
   */
  public FixtureMaker(int pid) {
    TargetCheck.check(pid);
    memory = new ProcessMemory(pid);
    ProcessFiles files = new ProcessFiles(pid);
    images = new ProcessImages(files);
    live = new Unwinding(files.architecture(), memory, new WithoutDebugFiles(images), frames, true);
    live.openRunningRuntime();
  }

  public Unwinding unwinding() {
    return live;
  }

  /** Call this before walking snapshots that were taken after the last call. */
  public void targetAdvanced() {
    live.openRunningRuntime();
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
      // Use fresh unwinders: with empty caches they read everything that a replay will.
      Unwinding fresh =
          new Unwinding(
              fixture.architecture(), keptMemory, keptImages, new FrameTable(), fullStack);
      fresh.openRuntime();
      fresh.description();
      fresh.walk(snapshot);
      fresh.targetAdvanced();
      fresh.walk(snapshot);
    }
    if (!replays(fixture, walked)) {
      return null;
    }
    // Keep the whole stack of a failed walk, since a fix must find the missing callers in it.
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
}
