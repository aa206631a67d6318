package dev.jfathom.cli.top;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.view.ViewOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The collected samples, in bounded memory. Slices are added to the newer of two halves. When that
 * is full, the older half is dropped and a new one begun. Thread-safe.
 */
public final class History {
  /** The time that the live figures cover, unless one slice is longer. */
  public static final Duration RECENT = Duration.ofSeconds(5);

  /**
   * The default limit on the history's memory. It is small, so that the profiler takes little from
   * its target's machine.
   */
  public static final long DEFAULT_BYTES = 24 << 20;

  // The estimated heap size of each item, including the unused capacity of its array or map.
  private static final int ROW_BYTES = 36;
  private static final int STACK_BYTES = 18;
  private static final int FRAME_BYTES = 64;
  private static final int SUM_BYTES = 120;
  private static final int THREAD_BYTES = 600;

  private record Half(ProfileBuilder samples, Digest digest) {
    long bytes() {
      Profile profile = samples.build();
      return ROW_BYTES * profile.series().stream().mapToLong(one -> one.samples().size()).sum()
          + STACK_BYTES * (long) profile.stacks().size()
          + FRAME_BYTES * (long) profile.frames().size()
          + THREAD_BYTES * (long) profile.threads().size()
          + SUM_BYTES * digest.events().stream().mapToLong(MethodSums::entries).sum();
    }
  }

  private final ViewOptions options;
  private final long maxBytes;
  private final List<Half> halves = new ArrayList<>();
  private final List<Digest> recent = new ArrayList<>();
  private Duration elapsed = Duration.ZERO;

  public History(ViewOptions options, long maxBytes) {
    this.options = options;
    this.maxBytes = maxBytes;
  }

  /** Adds the next slice, and takes ownership of it. */
  public synchronized void add(Profile slice) {
    Digest digest = Digest.of(slice, options);
    elapsed = elapsed.plus(slice.info().duration());
    recent.add(digest);
    // Slices end a little late, so a slice counts as recent if its midpoint is in the window.
    Instant oldest = slice.info().end().minus(RECENT);
    while (recent.size() > 1 && middle(recent.getFirst().info()).isBefore(oldest)) {
      recent.removeFirst();
    }
    if (halves.isEmpty() || halves.getLast().bytes() > maxBytes / 2) {
      if (halves.size() == 2) {
        halves.removeFirst();
      }
      halves.add(new Half(ProfileBuilder.takeOver(slice), Digest.sum(List.of(digest))));
    } else {
      halves.getLast().samples().append(slice);
      halves.getLast().digest().append(digest);
    }
  }

  /** A copy of all the samples that are kept; empty before the first slice. */
  public synchronized Optional<Profile> collected() {
    if (halves.isEmpty()) {
      return Optional.empty();
    }
    ProfileBuilder all =
        ProfileBuilder.takeOver(ProfileBuilder.copyOf(halves.getFirst().samples().build()));
    halves.stream().skip(1).forEach(half -> all.append(half.samples().build()));
    return Optional.of(all.build());
  }

  /** The total duration of all slices so far, including those that were dropped. */
  public synchronized Duration elapsed() {
    return elapsed;
  }

  /** The figures for all retained slices, or only the recent ones; empty before the first slice. */
  synchronized Optional<Reading> read(boolean all) {
    List<Digest> parts = all ? halves.stream().map(Half::digest).toList() : recent;
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(new Reading(Digest.sum(parts), all, elapsed));
  }

  private static Instant middle(RecordingInfo slice) {
    return slice.start().plus(slice.duration().dividedBy(2));
  }
}
