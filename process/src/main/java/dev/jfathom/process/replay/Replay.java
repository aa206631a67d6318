package dev.jfathom.process.replay;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.process.unwind.Unwinding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The real unwinders, reading a fixture in place of a process and its files. */
public final class Replay {
  private final FrameTable frames = new FrameTable();
  private final Set<String> unrecorded = new LinkedHashSet<>();
  private final Fixture fixture;
  private final Unwinding unwinding;

  /**
   * With {@code fullStack}, a walk goes on below the thread's first managed frame.
   *
   * @throws SetupException if the fixture has a runtime that cannot be opened
   */
  public Replay(Fixture fixture, boolean fullStack) {
    this.fixture = fixture;
    unwinding =
        new Unwinding(
            fixture.architecture(),
            fixture.memory().replayed(line -> unrecorded.add("memory at %#x".formatted(line))),
            fixture.code().replayed(unrecorded::add),
            frames,
            fullStack);
    try {
      unwinding.openRuntime();
    } catch (SetupException refusal) {
      throw unrecorded.isEmpty()
          ? refusal
          : new SetupException(
              "the fixture lacks %s, which is needed to open its runtime; record it again"
                  .formatted(unrecorded().getFirst()),
              refusal);
    }
  }

  /** A heading with the fixture's name and runtime, then its stack and an empty line. */
  public String report() {
    String heading = SafeText.of(fixture.name() + " on " + unwinding.description());
    return "# " + heading + "\n" + walk(fixture.snapshot()).text() + "\n";
  }

  public NamedStack walk(StackSnapshot snapshot) {
    return NamedStack.of(unwinding.walk(snapshot), frames);
  }

  /**
   * What has been asked for so far that the fixture lacks, in words. The unwinders were told that
   * it is unreadable, so a stack may differ from what the live process would have given.
   */
  public List<String> unrecorded() {
    return List.copyOf(unrecorded);
  }
}
