package dev.jfathom.cli.top.terminal;

import dev.jfathom.core.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jline.utils.WCWidth;

/**
 * A line of styled text, measured in the terminal's columns. Added text goes through {@code
 * SafeText}.
 */
public final class Line {
  record Span(String text, Style style) {}

  private static final String ELLIPSIS = "..";

  private final List<Span> spans = new ArrayList<>();
  private int width;

  public static Line of(String text, Style style) {
    return new Line().add(text, style);
  }

  public static Line of(String text) {
    return of(text, Style.PLAIN);
  }

  public Line add(String text) {
    return add(text, Style.PLAIN);
  }

  public Line add(String text, Style style) {
    String safe = SafeText.of(text);
    spans.add(new Span(safe, style));
    width += safe.codePoints().map(Line::widthOf).sum();
    return this;
  }

  public Line add(Line other) {
    spans.addAll(other.spans);
    width += other.width;
    return this;
  }

  /** Adds the other only if the whole then fits. */
  public Line addIfRoom(Line other, int columns) {
    return width + other.width <= columns ? add(other) : this;
  }

  public Line padTo(int columns) {
    return add(" ".repeat(Math.max(0, columns - width)));
  }

  public int width() {
    return width;
  }

  List<Span> spans() {
    return List.copyOf(spans);
  }

  /** The same text, all in one style. */
  public Line in(Style style) {
    return of(toString(), style);
  }

  /** This line truncated to a width, with an ellipsis if text is lost and there is room for one. */
  public Line cut(int columns) {
    if (width <= columns) {
      return this;
    }
    String mark = columns > 2 * ELLIPSIS.length() ? ELLIPSIS : "";
    int room = columns - mark.length();
    Line start = new Line();
    for (Span span : spans) {
      int end = 0;
      while (end < span.text().length() && (room -= widthOf(span.text().codePointAt(end))) >= 0) {
        end = span.text().offsetByCodePoints(end, 1);
      }
      start.add(span.text().substring(0, end), span.style());
      if (room < 0) {
        return start.add(mark, span.style());
      }
    }
    return start;
  }

  @Override
  public String toString() {
    return spans.stream().map(Span::text).collect(Collectors.joining());
  }

  private static int widthOf(int character) {
    return Math.max(0, WCWidth.wcwidth(character));
  }
}
