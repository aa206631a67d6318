package dev.jfathom.recorder;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.recorder.collect.Collector;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the slices out of a recording, so that no sample is lost whichever step fails. */
final class SliceDelivery {
  private static final String UNKNOWN = "unknown";

  private final Slicer slicer;
  private final RecordedProcess process;
  private final Sources sources;
  private final Collector collector;
  private final Failures failures;

  /** Where the slice that is being recorded starts, in nanoseconds since the recording's start. */
  private long sliceStartNanos;

  private Instant sliceStart;

  /** A slice that a failure kept from reaching its consumer. It is joined to the last slice. */
  private @Nullable Profile undelivered;

  SliceDelivery(
      Slicer slicer,
      RecordedProcess process,
      Sources sources,
      Collector collector,
      Failures failures,
      long startNanos) {
    this.slicer = slicer;
    this.process = process;
    this.sources = sources;
    this.collector = collector;
    this.failures = failures;
    sliceStart = Instant.now().minusNanos(System.nanoTime() - startNanos);
  }

  /** Cuts a slice and delivers a copy, since the unwinders keep adding to the table of frames. */
  void cutWhileRunning(long elapsedNanos, Consumer<Profile> slices) {
    Slicer.Reading now =
        slicer.readAndDrain(
            elapsedNanos,
            () -> {
              sources.drain();
              sources.flush();
            });
    slicer.addUnsampled(now);
    Profile slice = slicer.cut(now);
    undelivered = slice;
    sliceStartNanos = elapsedNanos;
    sliceStart = slice.info().end();
    Profile copy = ProfileBuilder.copyOf(slice);
    int usedFrames = copy.frames().size();
    slices.accept(copy);
    undelivered = null;
    collector.forgetUnusedFrames(usedFrames);
  }

  /** Returns all that has not been handed over. The sources must have been stopped. */
  Profile cutLast(long elapsedNanos) {
    Runnable drain = () -> sources.drainEach(failures);
    Optional<Slicer.Reading> end =
        failures.resultOf(() -> slicer.readAndDrain(elapsedNanos, drain));
    if (end.isEmpty()) {
      drain.run();
    } else if (!failures.any()) {
      // After a failure, the missing samples would be blamed on some other cause.
      failures.attempt(() -> slicer.addUnsampled(end.get()));
    }
    Profile last =
        end.flatMap(reading -> failures.resultOf(() -> slicer.cut(reading)))
            .orElseGet(() -> collector.cut(bareInfo(elapsedNanos)));
    if (undelivered == null) {
      return last;
    }
    ProfileBuilder both = ProfileBuilder.takeOver(undelivered);
    failures.attempt(() -> both.append(last));
    return both.build();
  }

  /** What is known of the last slice without asking the sources or the target. */
  private RecordingInfo bareInfo(long elapsedNanos) {
    Duration length = Duration.ofNanos(elapsedNanos - sliceStartNanos);
    return new RecordingInfo(
        process.pid(),
        process.program(),
        "",
        UNKNOWN,
        sliceStart,
        length,
        0,
        Duration.ZERO,
        List.of());
  }
}
