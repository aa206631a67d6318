package dev.jfathom.core.view;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.ProfiledThread;
import java.util.List;

/** Spells frames as async-profiler does. A name is never empty, and is {@link SafeText}. */
public final class FrameNames {
  private static final String UNKNOWN = "[unknown]";

  private FrameNames() {}

  /** The routine's name, then the line and the suffix for the kind if the options want them. */
  public static String full(Frame frame, ViewOptions options) {
    String line = options.lines() && frame.line() > 0 ? ":" + frame.line() : "";
    boolean hasSuffix = options.annotate() || !frame.isManaged();
    return routine(frame, options) + line + (hasSuffix ? suffix(frame.kind()) : "");
  }

  /** The part of the name that is the same on every line and in every tier. */
  public static String routine(Frame frame, ViewOptions options) {
    return routine(frame, options, options.dotted());
  }

  /** For formats that hold lines and kinds apart: dotted, and with a suffix only if asked for. */
  public static String asInSource(Frame frame, ViewOptions options) {
    return routine(frame, options, true) + (options.annotate() ? suffix(frame.kind()) : "");
  }

  /** The methods that an {@link InlinedCode} marker lists; none for any other frame. */
  public static List<String> inlinedMethods(Frame frame, ViewOptions options) {
    return InlinedCode.methods(frame).stream().map(method -> routine(method, options)).toList();
  }

  /**
   * As in {@code main tid=123}. Unlike the other names, it is not yet escaped by {@link SafeText}.
   */
  public static String thread(ProfiledThread thread) {
    if (thread.tid() == ProfiledThread.NO_ID) {
      return thread.name();
    }
    return (thread.name().isEmpty() ? "" : thread.name() + " ") + "tid=" + thread.tid();
  }

  private static String routine(Frame frame, ViewOptions options, boolean dotted) {
    Routine routine = frame.routine();
    if (routine.name().isEmpty()) {
      return routine.owner().isEmpty() ? UNKNOWN : SafeText.of(routine.ownerAndOffset());
    }
    String signature = options.signatures() && !InlinedCode.is(frame) ? routine.signature() : "";
    String name = routine.name();
    if (options.simpleNames() && frame.kind().isClass()) {
      name = name.substring(name.lastIndexOf('.') + 1);
    }
    return SafeText.of(qualifier(frame, options, dotted) + name + signature);
  }

  private static String qualifier(Frame frame, ViewOptions options, boolean dotted) {
    String owner = frame.routine().owner();
    if (owner.isEmpty()) {
      return "";
    }
    String separator = frame.runtime().memberSeparator();
    if (!frame.isManaged()) {
      return options.libraries() ? owner + separator : "";
    }
    if (options.simpleNames()) {
      return frame.runtime().simpleName(owner) + separator;
    }
    return (dotted ? frame.ownerInSource() : owner) + separator;
  }

  private static String suffix(FrameKind kind) {
    return switch (kind) {
      case INTERPRETED -> "_[0]";
      case BASELINE -> "_[1]";
      case COMPILED -> "_[j]";
      case PRECOMPILED -> "_[p]";
      case INLINED, CLASS -> "_[i]";
      case KERNEL, CLASS_OUTSIDE_BUFFER -> "_[k]";
      case UNKNOWN_TIER, STUB, NATIVE, CPP, MARKER -> "";
    };
  }
}
