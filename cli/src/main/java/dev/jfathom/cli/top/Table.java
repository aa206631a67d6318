package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/**
 * Rows under headings, laid out for a width.
 *
 * @param whenEmpty what to say in place of no rows
 */
record Table(List<Column> columns, List<Row> rows, String whenEmpty) {
  /** The width to pass so that lines are neither cut nor padded. */
  static final int UNLIMITED = 1 << 20;

  /**
   * A column; the last one takes what room is left.
   *
   * @param needs the least table width at which the column is shown
   */
  record Column(String title, int width, boolean isNumber, int needs, boolean isSorted) {
    static Column number(String title, int width, int needs) {
      return new Column(title, width, true, needs, false);
    }

    static Column text(String title, int width, int needs) {
      return new Column(title, width, false, needs, false);
    }

    /** The column that decides the order is shown at any width. */
    Column sortedIf(boolean sorted) {
      return sorted ? new Column(title, width, isNumber, 0, true) : this;
    }
  }

  /**
   * A row, which is formatted only if it is in sight.
   *
   * @param key identifies it from one refresh to the next
   * @param text what a filter looks at
   * @param cells one for each column, given the room in the last
   */
  record Row(String key, String text, IntFunction<List<Line>> cells) {}

  /** The rows that contain the text, in either case, and with dots or slashes in packages. */
  Table filtered(String filter) {
    if (filter.isEmpty()) {
      return this;
    }
    String wanted = loose(filter);
    return new Table(
        columns,
        rows.stream().filter(row -> loose(row.text()).contains(wanted)).toList(),
        "nothing matches " + filter);
  }

  Line heading(int width, Style style, Style sortedStyle) {
    Line line = new Line();
    for (Column column : columns) {
      if (column.needs() <= width) {
        String title = column.title() + (column.isSorted() ? "*" : "");
        line.add(cell(column, Line.of(title)).in(column.isSorted() ? sortedStyle : style));
      }
    }
    return line.cut(width);
  }

  Line line(Row row, int width) {
    int taken =
        columns.stream()
            .filter(column -> column.needs() <= width)
            .mapToInt(column -> cell(column, new Line()).width())
            .sum();
    List<Line> cells = row.cells().apply(width - taken);
    Line line = new Line();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).needs() <= width) {
        line.add(cell(columns.get(i), cells.get(i)));
      }
    }
    return line.cut(width);
  }

  private static Line cell(Column column, Line content) {
    if (column.width() == 0) {
      return Line.of(" ").add(content);
    }
    Line cut = content.cut(column.width());
    return column.isNumber()
        ? new Line().padTo(column.width() - cut.width()).add(cut).add(" ")
        : Line.of(" ").add(cut).padTo(column.width() + 2);
  }

  private static String loose(String text) {
    return text.toLowerCase(Locale.ROOT).replace('/', '.');
  }
}
