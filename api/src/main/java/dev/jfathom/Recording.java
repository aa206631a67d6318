package dev.jfathom;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Events;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A running profile of a process, as {@code jfathom record} takes it. Thread-safe.
 *
 * {@snippet :
 * try (Recording recording = Recording.ofProcess(pid).start()) {
 *   runTheLoad();
 *   recording.stop().write(Path.of("profile.html"));
 * }
 * }
 */
public final class Recording implements AutoCloseable {
  private final dev.jfathom.recorder.Recording recording;
  private final CompletableFuture<Profile> result;

  /** Returns once samples are being taken. */
  private Recording(dev.jfathom.recorder.Recording recording) {
    this.recording = recording;
    CompletableFuture<Boolean> sampling = new CompletableFuture<>();
    result =
        CompletableFuture.supplyAsync(
            () -> record(recording, sampling),
            task -> Thread.ofPlatform().name("jfathom-record").daemon().start(task));
    await(CompletableFuture.anyOf(sampling, result));
  }

  /** Prepares to record a running process. Any but the caller's own requires ptrace rights. */
  public static Builder ofProcess(long pid) {
    return new Builder(pid);
  }

  /**
   * Prepares to record the caller's own process, which requires perf events. A process cannot
   * suspend its own threads, so without the right to use BPF, stacks over 64 KiB and those of
   * virtual threads can be marked as incomplete. The profile includes the threads that record it,
   * whose names start with {@code jfathom}.
   */
  public static Builder ofCurrentProcess() {
    return ofProcess(ProcessHandle.current().pid());
  }

  /**
   * Ends the recording, unless the process's exit already ended it, and returns the profile. A
   * later call returns the same one. If a failure in jfathom ended it, the profile has the samples
   * up to then, and its first note says so.
   */
  public Profile stop() {
    recording.stop();
    return await(result);
  }

  /** Ends the recording, and releases its resources. {@link #stop()} still gives the profile. */
  @Override
  public void close() {
    recording.close();
  }

  private static Profile record(
      dev.jfathom.recorder.Recording recording, CompletableFuture<Boolean> sampling) {
    var recorded = recording.run(_ -> sampling.complete(true));
    Profile profile = new Profile(recorded);
    boolean exited = recorded.info().extent().end() == Extent.End.EXIT;
    if (exited && !sampling.isDone() && profile.sampleCount() == 0) {
      throw TargetCheck.exitedTooSoon(recording.pid());
    }
    return profile;
  }

  private static <T> T await(CompletableFuture<T> future) {
    return JfathomException.from(() -> {
      try {
        return future.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    });
  }

  /**
   * The options of a recording. One builder can start any number of recordings. Not thread-safe.
   */
  public static final class Builder {
    /**
     * A placeholder for the value of {@link #interval}, which may be set before or after the event.
     */
    private static final long AS_SET = -1;

    private final long pid;
    private Duration interval = RecordingOptions.DEFAULT_INTERVAL;
    private final List<Event> events = new ArrayList<>();
    private boolean precise;

    private Builder(long pid) {
      this.pid = pid;
    }

    /** Sets the CPU time between a thread's samples: 100 µs to 10 s, and by default 10 ms. */
    public Builder interval(Duration interval) {
      this.interval = requireNonNull(interval);
      return this;
    }

    /**
     * Adds an event by the name that {@code jfathom record -e} takes, at its usual interval: {@code
     * cpu}, {@code wall}, {@code lock}, {@code alloc}, one of perf's events or a native function.
     * With none added, CPU time is recorded. A format that holds one event gets the first.
     */
    public Builder event(String name) {
      Event usual = Events.named(name);
      events.add(usual.kind() == Event.Kind.CPU ? usual.withInterval(AS_SET) : usual);
      return this;
    }

    /**
     * Adds {@code cpu}, {@code wall} or {@code lock}, with the time between samples.
     *
     * @throws IllegalArgumentException for any other event
     */
    public Builder event(String name, Duration interval) {
      return add(name, NANOSECONDS.convert(interval), true);
    }

    /**
     * Adds {@code alloc} with the bytes between samples, or another event with the count.
     *
     * @throws IllegalArgumentException for an event that measures time
     */
    public Builder event(String name, long interval) {
      return add(name, interval, false);
    }

    /**
     * Sets whether to switch {@code DebugNonSafepoints} on in the JVM while recording, so that code
     * compiled from then on has exact inlined frames and lines. It is off by default, and is the
     * only thing that jfathom ever writes to a process.
     */
    public Builder precise(boolean precise) {
      this.precise = precise;
      return this;
    }

    /**
     * Starts a recording, and returns once samples are being taken.
     *
     * @throws JfathomException if an option is out of range, or the process cannot be recorded
     */
    public Recording start() {
      EngineChoice engine =
          pid == ProcessHandle.current().pid() ? EngineChoice.NEVER_SUSPEND : EngineChoice.AUTO;
      return JfathomException.from(() -> {
        var options = new RecordingOptions(chosenEvents(), null, false, precise, engine);
        return new Recording(dev.jfathom.recorder.Recording.attach(Target.checked(pid), options));
      });
    }

    private Builder add(String name, long amount, boolean isTime) {
      Event usual = Events.named(name);
      if (isTime != (usual.unit() == Event.Unit.NANOSECONDS)) {
        throw new IllegalArgumentException(
            "the interval of %s is a %s".formatted(name, isTime ? "number" : "Duration"));
      }
      events.add(usual.withInterval(Math.max(0, amount)));
      return this;
    }

    private List<Event> chosenEvents() {
      Event cpu = Event.cpu(interval);
      return events.isEmpty()
          ? List.of(cpu)
          : events.stream().map(event -> event.interval() == AS_SET ? cpu : event).toList();
    }
  }
}
