package dev.jfathom.core.finding;

/**
 * The kinds of {@link Finding}, each with its figures and causes.
 *
 * <p>Recordings store the names of these records and of their components, so a name that has been
 * released must not change. A component is a {@code String}, {@code int}, {@code long}, {@code
 * double} or {@code boolean}. A {@code cause} or a {@code cure} is a clause without a full stop,
 * such as the message of a {@code SetupException}.
 */
public sealed interface Detail {
  /**
   * Whole sentences that are shown as they are. A runtime uses this for a finding of its own, and a
   * reader for a stored note whose kind it does not know.
   */
  record Text(String text) implements Detail {}

  /** About the target, or about the recording as a whole. */
  sealed interface OfTarget extends Detail {}

  /** A bug or a full heap in jfathom ended the recording. */
  record CutShort(String cause) implements OfTarget {}

  /** The target could no longer be read, for example because it had changed its user. */
  record AccessLost(String cause) implements OfTarget {}

  /** A process that the launched command started could not be read. */
  record DescendantDenied(String program, String cause) implements OfTarget {}

  /**
   * More descendants were unreadable than were reported one by one with {@link DescendantDenied}.
   */
  record DescendantsDenied(int total) implements OfTarget {}

  /** The launched command failed, and no sample shows the program's own Java code. */
  record FailedBeforeOwnCode(int status) implements OfTarget {}

  /** The launched command failed before it had used this much CPU time. */
  record FailedAtOnce(int status, long cpuLimitNanos) implements OfTarget {}

  /** The recorded process is a wrapper, and the JVM is one of its descendants. */
  record JvmInDescendant(int pid, int jvmPid) implements OfTarget {}

  /** The samples come from more than one JVM. */
  record SeveralJvms() implements OfTarget {}

  /** A JVM was found, but its stacks could not be walked. */
  record JavaFramesMissing(String cause) implements OfTarget {}

  /** About how an engine took its samples. */
  sealed interface OfEngine extends Detail {}

  /** The rights did not allow samples of kernel code. */
  record KernelNotSampled(String cure) implements OfEngine {}

  /**
   * There were too few file descriptors to give every thread a perf event.
   *
   * @param higherLimitHelps whether jfathom would use enough descriptors if it were allowed to
   */
  record BusiestThreadsOnly(
      int sampled, int threads, int cpus, long needed, long available, boolean higherLimitHelps)
      implements OfEngine {}

  /**
   * Every sample was taken by suspending a thread.
   *
   * @param cause why perf was not used; empty if the user chose this engine
   */
  record AllBySuspension(String cause, long longestNanos) implements OfEngine {}

  /** Perf copied the stacks, since the default of BPF was not available. */
  record WithoutBpf(String cause) implements OfEngine {}

  /** The kernel refused the program that copies the frames of virtual threads from the heap. */
  record HeapFramesNotCopied(String cause) implements OfEngine {}

  /** Some threads were suspended, because perf's copy did not cover their stacks. */
  record SomeBySuspension(long samples, long threads, long longestNanos) implements OfEngine {}

  /** Some threads could not be suspended, and so have no samples. */
  record ThreadsNotSampled(String cause) implements OfEngine {}

  /** Some threads could not be suspended, and so have only what perf copied of their stacks. */
  record ThreadsNotSuspended(String cause) implements OfEngine {}

  /** The code that suspends threads failed, and perf carried on alone. */
  record SuspensionFailed(String cause) implements OfEngine {}

  /** About one event, which the {@link Finding} must name. */
  sealed interface OfEvent extends Detail {}

  /** The event could not be recorded at all. */
  record NotRecorded(String cause) implements OfEvent {}

  /** The event could not be recorded in some of the processes. */
  record PartlyRecorded(String cause) implements OfEvent {}

  /** The event could not be recorded until the end. */
  record EndedEarly(String cause) implements OfEvent {}

  /** The rights did not allow counting the event in kernel code. */
  record KernelNotCounted(String cure) implements OfEvent {}

  /** The rate limit kept the event switched on for only this share of the time, from 0 to 1. */
  record RateLimited(double share) implements OfEvent {}

  /** The event was switched off while jfathom itself was stopped. */
  record Paused(long nanos) implements OfEvent {}

  /** Calls came so fast that their total can be wrong by this factor. */
  record TightCallLoop(double factor) implements OfEvent {}

  /** Allocations came so fast that their shares can be wrong by this factor. */
  record TightAllocationLoop(double factor) implements OfEvent {}

  /** Threads were polled less often than the interval asks for. */
  record SlowPolling(long meanIntervalNanos) implements OfEvent {}

  /** Threads that ran briefly or waited for a CPU were suspended to copy their stacks. */
  record RunnableThreadsSuspended(long longestNanos) implements OfEvent {}

  /** Locks were asked for, and the target has no JVM. */
  record LocksNeedJvm() implements OfEvent {}

  /** About a stored profile, or what was done to it. */
  sealed interface OfFile extends Detail {}

  /**
   * The stacks have a guessed method where they would now end in {@code [inlined code]}. Only
   * recordings of format 1 are like that, and {@code text} is their own explanation.
   */
  record ApproximateInlining(String text) implements OfFile {}

  /** Samples or frames were filtered out before the profile was stored. */
  record Filtered() implements OfFile {}

  /** The count of lost samples covers whole chunks, and so more than the selected time range. */
  record LossesBeyondRange() implements OfFile {}

  /** The recording has no last chunk. */
  record Unfinished() implements OfFile {}

  /** The gzip stream around the file ends too soon. */
  record CompressedFileTruncated() implements OfFile {}

  /** The file ends in the middle of a chunk, of which it has this many bytes. */
  record Truncated(long bytes) implements OfFile {}

  /** Bytes between chunks were skipped. */
  record BytesSkipped(long bytes) implements OfFile {}

  /** Chunks could not be read. The offset and the cause are those of the last one. */
  record DamagedChunks(int damaged, int total, long offset, String cause) implements OfFile {}

  /** Chunks were read although their checksums are wrong. */
  record AlteredChunks(int count) implements OfFile {}

  /** Copies of chunks were skipped. */
  record RepeatedChunks(int count) implements OfFile {}

  /** Single events could not be read. */
  record DamagedEvents(long count) implements OfFile {}

  /** Samples refer to stacks that the file lacks. */
  record StacksMissing(long samples) implements OfFile {}

  /** The file joins recordings with different CPU intervals. */
  record MixedIntervals() implements OfFile {}

  /** The collapsed stacks have two counts on each line. */
  record TwoCounts() implements OfFile {}

  /** The counts of collapsed stacks were multiplied to make them whole. */
  record CountsScaled(long factor) implements OfFile {}
}
