package dev.jfathom.core.view;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A pattern of {@code -I} or {@code -X}: a whole name, with {@code *} allowed at either end. */
final class NamePattern {
  private static final Pattern OFFSET = Pattern.compile("\\+0x\\p{XDigit}++$");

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

  /**
   * The names that select a frame: the plain one, and the printed one with and without suffix.
   * Unnamed code such as {@code libz.so.1+0x3a40} is also selected by its library alone.
   */
  static Stream<String> spellings(Frame frame, ViewOptions options) {
    String plain = FrameNames.routine(frame, ViewOptions.DEFAULT);
    return Stream.of(
            plain,
            frame.kind() == FrameKind.NATIVE ? OFFSET.matcher(plain).replaceFirst("") : plain,
            FrameNames.routine(frame, options),
            FrameNames.full(frame, options))
        .map(NamePattern::dotted);
  }

  /** Whether it matches one of a frame's {@link #spellings}. */
  boolean matches(String spelling) {
    return test.test(spelling);
  }

  /**
   * Replaces slashes with dots, since people write packages with dots and profiles print them with
   * slashes.
   */
  private static String dotted(String name) {
    return name.replace('/', '.');
  }
}
