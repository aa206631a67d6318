package dev.jfathom.core.profile;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The part of a stored profile that is wanted.
 *
 * @param event the name of the one event to keep; empty for all
 * @param from since the start of the recording
 * @param to since the start of the recording, exclusive
 */
public record Selection(String event, Duration from, Duration to) {
  public static final Selection ALL =
      new Selection("", Duration.ZERO, Duration.ofNanos(Long.MAX_VALUE));

  public Selection {
    if (from.compareTo(to) >= 0) {
      throw new SetupException("the time range is empty: give a --to that is after --from");
    }
  }

  private boolean hasRange() {
    return !from.equals(ALL.from) || !to.equals(ALL.to);
  }

  /** Whether a span of time since the recording's start reaches into the range. */
  public boolean overlaps(long startNanos, long endNanos) {
    return startNanos < to.toNanos() && (from.isZero() || endNanos >= from.toNanos());
  }

  /** Whether {@link #apply} may keep part of a row. A reader can skip the other rows. */
  public boolean touches(Event measured, long timeNanos, int count) {
    return (event.isEmpty() || event.equals(measured.name()))
        && overlaps(timeNanos, timeNanos + (count - 1) * measured.stepNanos());
  }

  /**
   * A profile that starts at {@link #from}.
   *
   * @throws SetupException if the profile lacks the event or the time
   */
  public Profile apply(Profile profile) {
    Profile chosen = event.isEmpty() ? profile : withOneEvent(profile);
    return hasRange() ? within(chosen) : chosen;
  }

  private Profile withOneEvent(Profile profile) {
    Series kept = series(profile);
    List<Finding> findings =
        profile.info().findings().stream()
            .filter(finding -> finding.event().isEmpty() || finding.event().equals(event))
            .toList();
    return profile.only(kept).withInfo(profile.info().withOnlyFindings(findings));
  }

  private Series series(Profile profile) {
    for (Series series : profile.series()) {
      if (series.event().name().equals(event)) {
        return series;
      }
    }
    throw new SetupException(
        "it has no event '%s'; use -e %s"
            .formatted(
                event,
                profile.series().stream()
                    .map(series -> series.event().name())
                    .collect(Collectors.joining(" or -e "))));
  }

  /** Cuts the profile to the range. The target's CPU time is dropped: it is known only in total. */
  private Profile within(Profile profile) {
    RecordingInfo info = profile.info();
    if (!info.isTimed()) {
      throw new SetupException("it has no times; leave out --from and --to");
    }
    if (from.compareTo(info.duration()) >= 0) {
      throw new SetupException(
          "it ends after " + info.duration().toMillis() + "ms; give an earlier --from");
    }
    boolean endsEarly = to.compareTo(info.duration()) < 0;
    RecordingInfo part =
        info.withSpan(info.start().plus(from), (endsEarly ? to : info.duration()).minus(from))
            .withEnd(endsEarly ? Extent.End.STOP : info.extent().end())
            .withoutCpuTime();
    return new Profile(
        info.lostSamples() > 0
            ? part.withFindings(List.of(Finding.of(new Detail.LossesBeyondRange())))
            : part,
        profile.frames(),
        profile.stacks(),
        profile.threads(),
        profile.series().stream().map(this::within).toList());
  }

  private Series within(Series series) {
    Samples all = series.samples();
    Samples kept = new Samples();
    long step = series.event().stepNanos();
    for (int row = 0; row < all.size(); row++) {
      int count = all.count(row);
      long time = all.timeNanos(row);
      int first = from.isZero() ? 0 : samplesBefore(from.toNanos(), time, step, count);
      int taken = samplesBefore(to.toNanos(), time, step, count) - first;
      if (taken > 0) {
        long weight = taken == count ? all.weight(row) : all.weight(row) / count * taken;
        long since = time + first * step - from.toNanos();
        kept.add(since, all.thread(row), all.stack(row), taken, weight, all.state(row));
      }
    }
    if (step > 0) {
      kept.endAt(to.minus(from).toNanos(), step);
    }
    return new Series(series.event(), kept);
  }

  /**
   * How many of a row's samples, which start at {@code time} and are a step apart, precede the
   * limit.
   */
  private static int samplesBefore(long limit, long time, long step, int count) {
    if (time >= limit) {
      return 0;
    }
    return step == 0 ? count : (int) Math.min(count, Math.ceil(((double) limit - time) / step));
  }
}
