package dev.jfathom.core.profile;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Joins slices of a recording into one profile. */
public final class ProfileBuilder {
  private static final int UNSEEN = -1;

  /** The most rows that a profile can have, since rows are numbered by ints. */
  private static final int MAX_ROWS = 2_000_000_000;

  private final FrameTable frames;
  private final StackTable stacks;
  private final ThreadNumbers threads = new ThreadNumbers();
  private final List<Series> series = new ArrayList<>();
  private RecordingInfo info;

  private ProfileBuilder(RecordingInfo info, FrameTable frames, StackTable stacks) {
    this.info = info;
    this.frames = frames;
    this.stacks = stacks;
  }

  /** A profile that shares nothing mutable with this one, and has only the frames of its stacks. */
  public static Profile copyOf(Profile profile) {
    ProfileBuilder builder = new ProfileBuilder(profile.info(), new FrameTable(), new StackTable());
    builder.addSamples(profile);
    return builder.build();
  }

  /** Reuses the tables of the first slice for the later ones. That slice must not be used again. */
  public static ProfileBuilder takeOver(Profile first) {
    ProfileBuilder builder = new ProfileBuilder(first.info(), first.frames(), first.stacks());
    builder.series.addAll(first.series());
    first.threads().forEach(builder.threads::add);
    return builder;
  }

  /** Removes the limit on thread names. For slices from a file, whose size already bounds them. */
  public ProfileBuilder keepingAllNames() {
    threads.keepAllNames();
    return this;
  }

  /** Adds a slice that starts no earlier than the first, and may share its tables. */
  public void append(Profile slice) {
    addSamples(slice);
    info = info.followedBy(slice.info());
  }

  /** Moves the rows so far out of memory. Pass the same store each time. */
  public void moveRowsTo(BlockStore store) {
    series.forEach(one -> one.samples().moveTo(store));
  }

  /** Valid until the next slice is added. */
  public Profile build() {
    return new Profile(info, frames, stacks, threads.threads(), series);
  }

  private void addSamples(Profile slice) {
    IntUnaryOperator stackOf = slice.stacks() == stacks ? stack -> stack : addStacks(slice);
    int[] threadOf = slice.threads().stream().mapToInt(threads::numberOf).toArray();
    long offset = Duration.between(info.start(), slice.info().start()).toNanos();
    for (Series part : slice.series()) {
      Samples from = part.samples();
      Samples to = samplesOf(part.event());
      if (from.size() > MAX_ROWS - to.size()) {
        throw new SetupException(
            "a profile is limited to 2 billion samples of an event; divide the recording with"
                + " --loop");
      }
      for (int row = 0; row < from.size(); row++) {
        to.add(
            offset + from.timeNanos(row),
            threadOf[from.thread(row)],
            stackOf.applyAsInt(from.stack(row)),
            from.count(row),
            from.weight(row),
            from.state(row));
      }
    }
  }

  private IntUnaryOperator addStacks(Profile slice) {
    int[] frameOf = new int[slice.frames().size()];
    Arrays.fill(frameOf, UNSEEN);
    int[] stackOf = new int[slice.stacks().size()];
    for (int stack = StackTable.EMPTY + 1; stack < stackOf.length; stack++) {
      int frame = slice.stacks().frame(stack);
      if (frameOf[frame] == UNSEEN) {
        frameOf[frame] = frames.intern(slice.frames().get(frame));
      }
      stackOf[stack] = stacks.push(stackOf[slice.stacks().parent(stack)], frameOf[frame]);
    }
    return stack -> stackOf[stack];
  }

  /**
   * Matches by kind and name only: intervals can differ, and each row has its own weight anyway.
   */
  private Samples samplesOf(Event event) {
    for (Series known : series) {
      if (known.event().kind() == event.kind() && known.event().name().equals(event.name())) {
        return known.samples();
      }
    }
    series.add(new Series(event, new Samples()));
    return series.getLast().samples();
  }
}
