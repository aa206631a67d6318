package dev.jfathom.cli.session;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.walk.StopReason;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Collects evidence from a recording's slices on whether the target's program ever ran. A recording
 * that ended before the program ran is not a real result, and must not replace an existing file.
 */
final class Evidence {
  /** An empty recording that is shorter than this does not show that its target was idle. */
  private static final Duration MOMENT = Duration.ofSeconds(1);

  /** More CPU time than a JVM uses in a failed start, even if it first compiles a source file. */
  private static final Duration JVM_START_CPU = Duration.ofSeconds(5);

  /** More CPU time than the java launcher needs to reject an option, even when a script runs it. */
  private static final Duration LAUNCHER_CPU = Duration.ofMillis(100);

  /** A recording this long may have useful events other than CPU time, however idle the target. */
  private static final Duration START_TIME = Duration.ofSeconds(2);

  /** The packages that run before a main class does. */
  private static final List<String> START_UP = List.of("java/", "javax/", "jdk/", "sun/");

  /**
   * The package of the source launcher, whose compiler also runs before the main class with {@code
   * java App.java}.
   */
  private static final String SOURCE_LAUNCHER = "com/sun/tools/javac/launcher/";

  private static final String COMPILER = "com/sun/";

  /** Stop reasons of samples from an exiting process, which say nothing about its program. */
  private static final List<String> OF_EXIT =
      List.of(StopReason.TARGET_EXITED.description(), StopReason.NO_USER_STACK.description());

  private final Set<Event.Kind> kinds = EnumSet.noneOf(Event.Kind.class);
  private RecordingInfo info = RecordingInfo.unknown("");
  private Duration length = Duration.ZERO;
  private Duration cpuTime = Duration.ZERO;
  private boolean hasSamples;
  private boolean hasOwnCode;

  /** Call this for each slice in order. It keeps no reference to the samples. */
  void add(Profile slice) {
    info = slice.info();
    length = length.plus(info.duration());
    cpuTime = cpuTime.plus(info.targetCpuTime());
    try {
      slice.series().forEach(series -> kinds.add(series.event().kind()));
      hasSamples = hasSamples || slice.series().stream().anyMatch(one -> hasSamples(slice, one));
      hasOwnCode = hasOwnCode || hasOwnCode(slice);
    } catch (RuntimeException | Error failure) {
      // Assume that the slice is useful, so that a failure here does not stop it being written.
      hasSamples = true;
      hasOwnCode = true;
    }
  }

  boolean targetExited() {
    return info.extent().end() == Extent.End.EXIT;
  }

  boolean wasCutShort() {
    return info.has(Detail.CutShort.class);
  }

  /** Whether an attached process was gone before its first sample. */
  boolean targetExitedAtOnce() {
    return targetExited() && !hasSamples && length.compareTo(MOMENT) < 0 && !wasCutShort();
  }

  /** Whether an attached JVM exited soon, with no sample of a program's own Java code. */
  boolean jvmExitedInStartUp() {
    return targetExited() && hadJvm() && !hasOwnCode && length.compareTo(START_TIME) < 0;
  }

  /**
   * Whether a command that has exited seems never to have run its program. CPU time decides, since
   * a busy host can stretch any start.
   *
   * @param isJava whether the command is the java launcher, whose JVM may have gone unseen
   */
  boolean suggestsFailedStart(boolean isJava) {
    boolean isBrief = length.compareTo(START_TIME) < 0;
    if (!targetExited() || hasOwnCode) {
      return false;
    }
    if (isJava || hadJvm()) {
      return cpuTime.compareTo(JVM_START_CPU) < 0 && (isBrief || kinds.contains(Event.Kind.CPU));
    }
    return cpuTime.compareTo(LAUNCHER_CPU) < 0 && (isBrief || kinds.equals(Set.of(Event.Kind.CPU)));
  }

  /**
   * Describes a start that {@link #suggestsFailedStart} and the exit status show to have failed.
   */
  Finding failedStart(boolean isJava, int status) {
    return Finding.of(
        isJava || hadJvm()
            ? new Detail.FailedBeforeOwnCode(status)
            : new Detail.FailedAtOnce(status, LAUNCHER_CPU.toNanos()));
  }

  /**
   * Whether there are no samples because the recording had no chance to take any. An idle target
   * that was recorded for the requested time is a valid result.
   *
   * @param wasHindered whether an event could not be recorded
   * @param ranItsDuration whether it lasted until {@code -d} ended
   */
  boolean isEmptyByMishap(boolean wasHindered, boolean ranItsDuration) {
    boolean wasLockedOut = info.has(Detail.AccessLost.class);
    boolean stoppedAtOnce = !ranItsDuration && length.compareTo(MOMENT) < 0;
    return !hasSamples
        && (targetExited() || wasCutShort() || wasHindered || wasLockedOut || stoppedAtOnce);
  }

  Duration length() {
    return length;
  }

  private boolean hadJvm() {
    return !info.runtime().equals(RecordingInfo.NO_RUNTIME);
  }

  private static boolean hasSamples(Profile slice, Series series) {
    Quality quality = Quality.of(slice.only(series));
    return quality.complete() + quality.guessed() > 0
        || quality.incomplete().stream().anyMatch(why -> !OF_EXIT.contains(why.description()));
  }

  private static boolean hasOwnCode(Profile slice) {
    List<String> classes =
        IntStream.range(StackTable.EMPTY + 1, slice.stacks().size())
            .map(slice.stacks()::frame)
            .distinct()
            .mapToObj(slice.frames()::get)
            .filter(frame -> frame.isManaged())
            .map(frame -> frame.routine().owner())
            .filter(name -> !name.isEmpty() && START_UP.stream().noneMatch(name::startsWith))
            .toList();
    boolean compilesFirst = classes.stream().anyMatch(name -> name.startsWith(SOURCE_LAUNCHER));
    return classes.stream().anyMatch(name -> !(compilesFirst && name.startsWith(COMPILER)));
  }
}
