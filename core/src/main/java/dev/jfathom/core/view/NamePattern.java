package dev.jfathom.core.view;

import dev.jfathom.core.frame.Frame;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pattern of {@code -I} or {@code -X}: a whole name, with {@code *} allowed at either end. */
final class NamePattern {
  private final Predicate<String> test;

  NamePattern(String pattern) {
    boolean anyStart = pattern.startsWith("*");
    String rest = anyStart ? pattern.substring(1) : pattern;
    boolean anyEnd = rest.endsWith("*");
    String text = dotted(anyEnd ? rest.substring(0, rest.length() - 1) : rest);
    if (anyStart) {
      test = anyEnd ? name -> name.contains(text) : name -> name.endsWith(text);
    } else {
      test = anyEnd ? name -> name.startsWith(text) : text::equals;
    }
  }

  /** The names that select a frame: the plain one, and the printed one with and without suffix. */
  static Stream<String> spellings(Frame frame, ViewOptions options) {
    return Stream.of(
            FrameNames.routine(frame, ViewOptions.DEFAULT),
            FrameNames.routine(frame, options),
            FrameNames.full(frame, options))
        .map(NamePattern::dotted);
  }

  /** Whether it matches one of a frame's {@link #spellings}. */
  boolean matches(String spelling) {
    return test.test(spelling);
  }

  /** People write packages with dots, and profiles print them with slashes. */
  private static String dotted(String name) {
    return name.replace('/', '.');
  }
}
