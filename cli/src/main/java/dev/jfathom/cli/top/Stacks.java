package dev.jfathom.cli.top;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.StackTable;
import java.util.ArrayList;
import java.util.List;

/** Reads the stacks of a slice, and picks the frames that say most about them. */
final class Stacks {
  private static final List<String> PLATFORM_PACKAGES =
      List.of("java/", "javax/", "jdk/", "sun/", "System.", "Interop");

  private Stacks() {}

  /** Innermost first. */
  static List<Frame> frames(Profile slice, int stack) {
    List<Frame> frames = new ArrayList<>();
    for (int at = stack; at != StackTable.EMPTY; at = slice.stacks().parent(at)) {
      frames.add(slice.frames().get(slice.stacks().frame(at)));
    }
    return frames;
  }

  /**
   * Drops the system frames above the innermost managed frame or, if there is none, above the
   * innermost C++ frame. Nearly all waits end in the same few functions of libc and the kernel.
   */
  static int withoutSystemFrames(Profile slice, int stack) {
    int upToCpp = StackTable.EMPTY;
    for (int at = stack; at != StackTable.EMPTY; at = slice.stacks().parent(at)) {
      Frame frame = slice.frames().get(slice.stacks().frame(at));
      if (frame.isManaged() || InlinedCode.is(frame)) {
        return at;
      }
      if (frame.kind() == FrameKind.CPP && upToCpp == StackTable.EMPTY) {
        upToCpp = at;
      }
    }
    return upToCpp == StackTable.EMPTY ? stack : upToCpp;
  }

  /** Whether it has no frame of the program, and no marker that says that some may be missing. */
  static boolean isAllPlatform(Profile slice, int stack) {
    return frames(slice, stack).stream()
        .noneMatch(frame ->
            isProgram(frame) || (frame.kind() == FrameKind.MARKER && !InlinedCode.is(frame)));
  }

  /** Whether it is a managed frame from outside the JDK and .NET's own libraries. */
  static boolean isProgram(Frame frame) {
    return frame.isManaged()
        && PLATFORM_PACKAGES.stream().noneMatch(frame.routine().owner()::startsWith);
  }
}
