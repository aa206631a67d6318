package dev.jfathom.core.profile;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * How a profile was recorded.
 *
 * @param program the target's main class, jar or executable
 * @param runtime such as {@code HotSpot 21.0.10+7}, or {@code native}
 * @param lostSamples taken by the kernel but dropped before they were read
 * @param targetCpuTime what the target used meanwhile, by its own clock
 * @param notes whole sentences about anything that limits the profile, and what to do about it
 */
public record RecordingInfo(
    int pid,
    String program,
    String runtime,
    String engine,
    Instant start,
    Duration duration,
    long lostSamples,
    Duration targetCpuTime,
    List<String> notes) {
  public RecordingInfo {
    notes = List.copyOf(notes);
  }
}
