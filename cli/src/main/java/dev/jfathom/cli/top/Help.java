package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What the keys do, in full and in one line. */
final class Help {
  private record Binding(String keys, String meaning) {}

  private static final int KEYS_WIDTH = 13;
  private static final int WIDTH_FOR_GAPS = 110;

  private static final List<Binding> ALL =
      List.of(
          new Binding("Up Down k j", "select a row; also PgUp, PgDn, Home, End"),
          new Binding("Tab", "switch between methods and threads"),
          new Binding("Enter Right", "open a method's callers, or a thread's stack"),
          new Binding("Esc Left", "go back; Esc also clears the filter"),
          new Binding("s", "sort by self, total or name; threads by CPU, state or name"),
          new Binding("/", "filter the table by text"),
          new Binding("e", "next event: cpu, wall, and any other given with -e"),
          new Binding("a", "switch between all samples and the last few seconds"),
          new Binding("z", "give the table the whole screen"),
          new Binding("p Space", "pause the display; recording goes on"),
          new Binding("w", "save all samples so far as a viewer page"),
          new Binding("? h", "this help"),
          new Binding("q Ctrl-C", "quit"));

  private static final List<Binding> BRIEF =
      List.of(
          new Binding("?", "help"),
          new Binding("q", "quit"),
          new Binding("Tab", "table"),
          new Binding("Enter", "open"),
          new Binding("s", "sort"),
          new Binding("/", "filter"),
          new Binding("e", "event"),
          new Binding("p", "pause"),
          new Binding("w", "save"),
          new Binding("a", "all"),
          new Binding("z", "zoom"));

  private Help() {}

  static Line footer(int width, boolean canGoBack) {
    Line line = canGoBack ? brief(new Binding("Esc", "back")) : new Line();
    String gap = width < WIDTH_FOR_GAPS ? "" : " ";
    BRIEF.forEach(binding -> line.addIfRoom(brief(binding).add(gap), width));
    return line;
  }

  /** The keys, and then the recording's notes. */
  static Table table(List<String> notes, int width) {
    List<Line> lines = new ArrayList<>();
    for (Binding binding : ALL) {
      lines.add(Line.of(binding.keys(), Style.LABEL).padTo(KEYS_WIDTH).add(binding.meaning()));
    }
    for (String note : notes) {
      lines.add(new Line());
      lines.add(Line.of("Note:", Style.LABEL));
      for (String word : note.split(" ", -1)) {
        Line next = Line.of(" " + word);
        if (lines.getLast().width() + next.width() < width) {
          lines.getLast().add(next);
        } else {
          lines.add(Line.of(word));
        }
      }
    }
    return new Table(
        List.of(Table.Column.text("KEYS", 0, 0)),
        IntStream.range(0, lines.size())
            .mapToObj(i -> new Table.Row(Integer.toString(i), "", _ -> List.of(lines.get(i))))
            .toList(),
        "");
  }

  private static Line brief(Binding binding) {
    return Line.of(binding.keys(), Style.SELECTED).add(" " + binding.meaning() + " ");
  }
}
