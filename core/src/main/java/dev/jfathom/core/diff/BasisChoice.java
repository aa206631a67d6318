package dev.jfathom.core.diff;

import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import java.util.stream.IntStream;

/**
 * The basis that suits how two profiles were recorded.
 *
 * @param assumption a sentence that says what was assumed; empty if nothing was
 * @param isGuess whether the profiles fit another basis as well, which would give another result
 */
public record BasisChoice(Basis basis, String assumption, boolean isGuess) {
  /** Up to this ratio of lengths, amounts per run and per second give about the same changes. */
  private static final double SAME_LENGTH = 1.05;

  private enum Kind {
    /** From the launch to the exit. */
    WHOLE_RUN,
    /** From the launch, but not to the exit. */
    START_OF_RUN,
    /** A period in the life of a target that was already running. */
    WINDOW,
    UNKNOWN
  }

  static BasisChoice given(Basis basis) {
    return new BasisChoice(basis, "", false);
  }

  static BasisChoice of(Profile before, Profile after) {
    if (!before.info().isTimed() || !after.info().isTimed()) {
      return new BasisChoice(
          Basis.TOTAL,
          "Collapsed stacks do not say how long or at what interval they were recorded, so their"
              + " counts are compared as they are. If those differ, give --work or --per share.",
          false);
    }
    Kind first = kind(before.info());
    Kind second = kind(after.info());
    if (first == Kind.UNKNOWN && second == Kind.UNKNOWN) {
      return showsJvmStart(before) || showsJvmStart(after)
          ? new BasisChoice(
              Basis.RUN,
              "The files include a JVM's start, so they are compared as whole runs. If they are not"
                  + " whole runs, give --per second.",
              false)
          : guess(before, after, "The files do not say whether they cover whole runs");
    }
    // If a file does not say how it was recorded, assume that it matches the other file.
    first = first == Kind.UNKNOWN ? second : first;
    second = second == Kind.UNKNOWN ? first : second;
    if (first != Kind.WHOLE_RUN && second != Kind.WHOLE_RUN) {
      return given(Basis.SECOND);
    }
    return first == second
        ? given(Basis.RUN)
        : guess(before, after, "Only one of the profiles covers a whole run");
  }

  private static BasisChoice guess(Profile before, Profile after, String cause) {
    double ratio = secondsPerRun(before.info()) / secondsPerRun(after.info());
    return Math.max(ratio, 1 / ratio) <= SAME_LENGTH
        ? given(Basis.SECOND)
        : new BasisChoice(
            Basis.SECOND,
            cause + ", and their lengths differ; choose --per second, --per run or --work.",
            true);
  }

  private static double secondsPerRun(RecordingInfo info) {
    return Side.seconds(info) / info.recordings();
  }

  private static Kind kind(RecordingInfo info) {
    Extent extent = info.extent();
    return switch (extent.start()) {
      case ATTACH, CONTINUED -> Kind.WINDOW;
      case UNKNOWN -> Kind.UNKNOWN;
      case LAUNCH ->
          switch (extent.end()) {
            case EXIT -> Kind.WHOLE_RUN;
            case STOP, UNFINISHED -> Kind.START_OF_RUN;
            case UNKNOWN -> Kind.UNKNOWN;
          };
    };
  }

  private static boolean showsJvmStart(Profile profile) {
    return IntStream.range(0, profile.frames().size())
        .mapToObj(frame -> profile.frames().get(frame).routine().name())
        .anyMatch(name -> name.equals("Threads::create_vm") || name.startsWith("JNI_CreateJavaVM"));
  }
}
