package dev.jfathom.recorder;

import dev.jfathom.core.SetupException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What to record. A value out of range is refused with a {@link SetupException}.
 *
 * @param interval the CPU time between samples, from 100 µs to 10 s
 * @param duration up to 365 days; null to go on until stopped or the target exits
 * @param fullStack keep the launcher's and the VM's frames below a thread's first Java frame
 * @param precise switch {@code DebugNonSafepoints} on in an attached JVM while recording
 */
public record RecordingOptions(
    Duration interval,
    @Nullable Duration duration,
    boolean fullStack,
    boolean precise,
    EngineChoice engine) {
  public static final Duration DEFAULT_INTERVAL = Duration.ofMillis(10);

  /** A sample takes up to 15 µs from the target, so shorter intervals would measure themselves. */
  private static final Duration MIN_INTERVAL = Duration.ofNanos(100_000);

  private static final Duration MAX_INTERVAL = Duration.ofSeconds(10);
  private static final Duration MAX_DURATION = Duration.ofDays(365);

  public RecordingOptions {
    if (interval.compareTo(MIN_INTERVAL) < 0 || interval.compareTo(MAX_INTERVAL) > 0) {
      throw new SetupException("the interval is out of range: give one from 100us to 10s");
    }
    if (duration != null && (!duration.isPositive() || duration.compareTo(MAX_DURATION) > 0)) {
      throw new SetupException("the duration is out of range: give one above 0 and up to 365 days");
    }
  }
}
