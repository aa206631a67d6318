package dev.jfathom.process.testing;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.MemoryExcerpt;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.unwind.Unwinding;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Unwinders on a fixture, whose reads are counted and can be tampered with. */
public final class Rig implements Memory {
  public final Unwinding unwinding;
  public int singleReads;
  public int batchedReads;

  public FrameTable frames = new FrameTable();
  private Memory memory;

  /** Opens no JVM yet. */
  public Rig(Fixture fixture, boolean fullStack) {
    memory = fixture.memory().replayed(_ -> {});
    unwinding =
        new Unwinding(
            fixture.architecture(), this, fixture.code().replayed(_ -> {}), frames, fullStack);
  }

  /** With the JVM open, and nothing of what that read left in a cache. */
  public static Rig opened(Fixture fixture, boolean fullStack) {
    Rig rig = new Rig(fixture, fullStack);
    rig.unwinding.openRuntime();
    rig.unwinding.targetAdvanced();
    return rig;
  }

  /** Where the lines start that a first walk reads. */
  public static long[] linesWalked(Fixture fixture) {
    Set<Long> lines = new LinkedHashSet<>();
    Rig rig = opened(fixture, true);
    rig.tamper(intact ->
        (address, into, offset, length) -> {
          lines.add(address & -MemoryExcerpt.LINE_SIZE);
          return intact.read(address, into, offset, length);
        });
    rig.walk(fixture.snapshot());
    return lines.stream().mapToLong(Long::longValue).toArray();
  }

  public void renewFrames() {
    frames = new FrameTable();
    // Numbers from the old table would now mean other frames.
    frames.intern(Frame.marker("first"));
    unwinding.useFrames(frames);
  }

  public void tamper(UnaryOperator<Memory> change) {
    memory = change.apply(memory);
  }

  public NamedStack walk(StackSnapshot snapshot) {
    return NamedStack.of(unwinding.walk(snapshot), frames);
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    singleReads++;
    return memory.read(address, into, offset, length);
  }

  @Override
  public void read(ReadBatch batch) {
    batchedReads++;
    memory.read(batch);
  }
}
