package dev.jfathom.core.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The marker {@code [inlined code]}. It stands above a compiled frame where the runtime's tables do
 * not tell whether that frame's own code ran or that of a method inlined into it.
 *
 * <p>The marker's signature lists the methods that can have run, as in {@code
 * java/lang/String.length;Main.leaf}. No Java name has a semicolon, and no method's name a dot.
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

  /** A marker for tables, whose name starts with that of the method under it unless it is empty. */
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
