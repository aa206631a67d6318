package dev.jfathom.core.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The marker {@code [inlined code]}. It is added as the callee of a compiled frame when the
 * runtime's tables cannot tell whether that method's own code was running or that of a method
 * inlined into it.
 *
 * <p>The marker's signature lists the methods that may have been running, as in {@code
 * java/lang/String.length;Main.leaf}. This is unambiguous, because Java names contain no semicolons
 * and method names no dots.
 */
public final class InlinedCode {
  public static final String NAME = "[inlined code]";

  /** The marker with no list of methods. */
  public static final Frame UNNAMED = Frame.marker(NAME);

  private static final String SEPARATOR = ";";

  private InlinedCode() {}

  /** The marker for these methods, of which only the owners and names are kept. */
  public static Frame among(List<Routine> methods) {
    return in("", methods);
  }

  /**
   * A marker for tables of methods. Its name is prefixed with {@code host}, unless that is empty.
   */
  public static Frame in(String host, List<Routine> methods) {
    String names =
        methods.stream()
            .map(method -> method.owner() + '.' + method.name())
            .distinct()
            .collect(Collectors.joining(SEPARATOR));
    String name = host.isEmpty() ? NAME : host + ' ' + NAME;
    return Frame.of(FrameKind.MARKER, new Routine("", name, names, ""));
  }

  public static boolean is(Frame frame) {
    return frame.kind() == FrameKind.MARKER && frame.routine().name().endsWith(NAME);
  }

  /** Whether a frame has no stack frame of its own: it is an inlined method, or the marker. */
  public static boolean isPartOfCaller(Frame frame) {
    return frame.kind() == FrameKind.INLINED || is(frame);
  }

  /** The {@link #methods} as in {@code java.lang.String.length}. They are not yet safe to print. */
  public static List<String> methodNames(Frame frame) {
    return methods(frame).stream()
        .map(method -> method.routine().owner().replace('/', '.') + '.' + method.routine().name())
        .toList();
  }

  /** The methods that a marker lists, as frames without lines. Empty for any other frame. */
  public static List<Frame> methods(Frame frame) {
    List<Frame> methods = new ArrayList<>();
    if (is(frame)) {
      for (String name : frame.routine().signature().split(SEPARATOR, -1)) {
        int dot = name.lastIndexOf('.');
        if (dot > 0) {
          Routine method = new Routine(name.substring(0, dot), name.substring(dot + 1), "", "");
          methods.add(Frame.of(FrameRuntime.JAVA, FrameKind.INLINED, method));
        }
      }
    }
    return methods;
  }
}
