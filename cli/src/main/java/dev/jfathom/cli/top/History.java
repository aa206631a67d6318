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
 * What has been collected, in bounded memory: slices fill one half, and when that is full the older
 * half is forgotten. Any thread may use it.
 */
public final class History {
  /** The time that the live figures cover, unless one slice is longer. */
  public static final Duration RECENT = Duration.ofSeconds(5);

  /** Leaves the profiler a light neighbour. */
  public static final long DEFAULT_BYTES = 24 << 20;

  // About what each takes in the heap, with the slack of its array or map.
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

  /** Takes over the next slice. */
  public synchronized void add(Profile slice) {
    Digest digest = Digest.of(slice, options);
    elapsed = elapsed.plus(slice.info().duration());
    recent.add(digest);
    // Slices end a little late, so their middles decide.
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

  /** Grows with each slice. */
  public synchronized Duration elapsed() {
    return elapsed;
  }

  /** Of all that is kept or of the recent past; empty before the first slice. */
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
