package dev.jfathom.cli.top;

import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.runtime.Runtimes;
import dev.jfathom.core.view.ViewOptions;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sums that the live view shows for a span of the recording. */
final class Digest {
  private final Map<String, MethodSums> events = new LinkedHashMap<>();
  private final Map<Activity, Long> cpuNanos = new EnumMap<>(Activity.class);
  private final ThreadSums threads = new ThreadSums();
  private RecordingInfo info;

  private Digest(RecordingInfo info) {
    this.info = info;
  }

  /** Sums up a slice, without keeping a reference to any mutable part of it. */
  static Digest of(Profile slice, ViewOptions options) {
    Digest digest = new Digest(slice.info());
    digest.threads.add(ThreadSums.of(slice, options));
    for (Series series : slice.series()) {
      digest.events.put(series.event().name(), MethodSums.of(slice, series, options));
      if (series.event().kind() == Event.Kind.CPU) {
        digest.addActivities(slice, series.samples());
      }
    }
    return digest;
  }

  /** A new digest that adds up one or more consecutive digests. */
  static Digest sum(List<Digest> parts) {
    Digest sum = new Digest(parts.getFirst().info);
    sum.addSums(parts.getFirst());
    parts.stream().skip(1).forEach(sum::append);
    return sum;
  }

  void append(Digest later) {
    info = info.followedBy(later.info);
    addSums(later);
  }

  RecordingInfo info() {
    return info;
  }

  /** In the order of the recording. */
  List<MethodSums> events() {
    return List.copyOf(events.values());
  }

  ThreadSums threads() {
    return threads;
  }

  long cpuNanos(Activity activity) {
    return cpuNanos.getOrDefault(activity, 0L);
  }

  long cpuNanos() {
    return cpuNanos.values().stream().mapToLong(Long::longValue).sum();
  }

  private void addSums(Digest other) {
    other.events.forEach(
        (name, sums) -> events.computeIfAbsent(name, _ -> new MethodSums(sums.event)).add(sums));
    other.cpuNanos.forEach((activity, nanos) -> cpuNanos.merge(activity, nanos, Long::sum));
    threads.add(other.threads);
  }

  private void addActivities(Profile slice, Samples rows) {
    for (int row = 0; row < rows.size(); row++) {
      Activity activity =
          Runtimes.activityOf(
              slice.threads().get(rows.thread(row)).name(), Stacks.frames(slice, rows.stack(row)));
      cpuNanos.merge(activity, rows.weight(row), Long::sum);
    }
  }
}
