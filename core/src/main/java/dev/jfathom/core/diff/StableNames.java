package dev.jfathom.core.diff;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import java.util.regex.Pattern;

/** Takes out of names what differs between two runs of one program. */
final class StableNames {
  /** The counters, addresses and hashes in the names of generated classes. */
  private static final Pattern GENERATED =
      Pattern.compile(
          String.join(
              "|",
              "(?<=\\$\\$Lambda)(\\$\\d+)?([+/.]0x\\p{XDigit}+)?([/.]\\d+)?",
              "[+/.]0x\\p{XDigit}{8,16}([/.]\\d+)?",
              "(?<=LambdaForm\\$[BD]?MH)\\d*([+/.]0x\\p{XDigit}+)?([/.]\\d+)?",
              "(?<=\\$Proxy|jdk[/.]proxy|Generated(Method|Constructor)Accessor)\\d+"));

  /** The number in a pool thread's name, which is dropped because any thread may get a task. */
  private static final Pattern NUMBER_IN_POOL = Pattern.compile("(?<!\\d)\\d+$");

  private StableNames() {}

  static Frame of(Frame frame) {
    Routine routine = frame.routine();
    Routine stable =
        new Routine(
            strip(routine.owner()),
            strip(routine.name()),
            routine.signature(),
            routine.sourceFile(),
            routine.address());
    // Whether an object fits into the rest of a TLAB is random, so both kinds are merged.
    FrameKind kind = frame.kind().isClass() ? FrameKind.CLASS : frame.kind();
    return new Frame(frame.runtime(), kind, stable, frame.line(), frame.bytecodeIndex());
  }

  /** The same profile, with threads that have no id and no number at the end of their names. */
  static Profile ofThreads(Profile profile) {
    return new Profile(
        profile.info(),
        profile.frames(),
        profile.stacks(),
        profile.threads().stream().map(StableNames::of).toList(),
        profile.series());
  }

  private static ProfiledThread of(ProfiledThread thread) {
    String name = NUMBER_IN_POOL.matcher(thread.name()).replaceFirst("*");
    return new ProfiledThread(0, ProfiledThread.NO_ID, name).in(thread.program());
  }

  private static String strip(String name) {
    boolean mayVary = name.contains("$") || name.contains("0x") || name.contains("Accessor");
    return mayVary ? GENERATED.matcher(name).replaceAll("") : name;
  }
}
