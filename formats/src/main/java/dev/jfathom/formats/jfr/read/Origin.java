package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.formats.jfr.Channel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chunk's description of its recording, which jfathom and other profilers store differently. */
sealed interface Origin permits OwnOrigin, ForeignOrigin {
  RecordingInfo info(Instant start, Duration duration);

  /** The series that exist even with no sample, in their order. */
  List<Event> declared();

  /** What the standard events of a channel measure; null if they are to be ignored. */
  @Nullable Event eventOf(Channel channel);
}
