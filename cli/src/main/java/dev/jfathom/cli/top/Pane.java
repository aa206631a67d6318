package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The view state of a table: its filter, its selected row and how far it is scrolled. */
final class Pane {
  /** The method or thread that it details; empty for a main table. */
  final String subject;

  String filter = "";

  private List<Table.Row> rows = List.of();
  private int height = 1;
  private int selected;
  private int firstVisible;

  /**
   * The key of the selected row, which stays selected as rows move; null to stay on the top row.
   */
  private @Nullable String followed;

  Pane(String subject) {
    this.subject = subject;
  }

  void move(int by) {
    selected = Math.clamp((long) selected + by, 0, Math.max(0, rows.size() - 1));
    followed = selected == 0 ? null : rows.get(selected).key();
  }

  void movePages(int pages) {
    move(pages * Math.max(1, height));
  }

  void toTop() {
    move(Integer.MIN_VALUE);
  }

  /** The key of the row that was last drawn as selected. */
  Optional<String> selection() {
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(selected).key());
  }

  /** Exactly as many lines as are asked for, the first being the heading. */
  List<Line> render(Table unfiltered, int width, int lines, boolean hasFocus) {
    Table table = unfiltered.filtered(filter);
    show(table.rows(), lines - 1);
    List<Line> shown = new ArrayList<>();
    shown.add(heading(table, width, hasFocus));
    if (rows.isEmpty()) {
      shown.add(Line.of("  " + table.whenEmpty(), Style.FAINT));
    }
    for (int i = firstVisible; i < Math.min(rows.size(), firstVisible + height); i++) {
      Line line = table.line(rows.get(i), width);
      shown.add(hasFocus && i == selected ? line.padTo(width).in(Style.SELECTED) : line);
    }
    while (shown.size() < lines) {
      shown.add(new Line());
    }
    return shown.subList(0, lines);
  }

  private void show(List<Table.Row> newRows, int newHeight) {
    rows = newRows;
    height = newHeight;
    int found = followed == null ? 0 : rows.stream().map(Table.Row::key).toList().indexOf(followed);
    selected = Math.clamp(found < 0 ? selected : found, 0, Math.max(0, rows.size() - 1));
    firstVisible = Math.min(Math.max(firstVisible, selected - height + 1), selected);
    firstVisible = Math.max(0, Math.min(firstVisible, rows.size() - height));
  }

  private Line heading(Table table, int width, boolean hasFocus) {
    Line heading = table.heading(width, Style.HEADING, Style.SORTED_HEADING);
    String count = hasFocus && !rows.isEmpty() ? (selected + 1) + "/" : "";
    Line right =
        Line.of((filter.isEmpty() ? " " : " /" + filter + "  ") + count + rows.size() + " ");
    int room = width - heading.width();
    return heading.add(
        new Line()
            .padTo(room - right.width())
            .addIfRoom(right, room)
            .padTo(room)
            .in(Style.HEADING));
  }
}
