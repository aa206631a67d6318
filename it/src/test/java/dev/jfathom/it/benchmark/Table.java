package dev.jfathom.it.benchmark;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measurements in Markdown. Repeated ones are printed as "median (least to greatest)". */
final class Table {
  private final String title;
  private final List<String> columns;
  private final Map<String, Map<String, List<Double>>> rows = new LinkedHashMap<>();

  Table(String title, String... columns) {
    this.title = title;
    this.columns = List.of(columns);
  }

  void add(String row, String column, double value) {
    rows.computeIfAbsent(row, _ -> new LinkedHashMap<>())
        .computeIfAbsent(column, _ -> new ArrayList<>())
        .add(value);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    text.append(line(title, columns));
    text.append(line("---", columns.stream().map(_ -> "---").toList()));
    rows.forEach((row, cells) ->
        text.append(
            line(row, columns.stream().map(c -> cell(cells.getOrDefault(c, List.of()))).toList())));
    return text.toString();
  }

  private static String line(String first, List<String> rest) {
    return "| " + first + " | " + String.join(" | ", rest) + " |\n";
  }

  private static String cell(List<Double> values) {
    if (values.isEmpty()) {
      return "-";
    }
    if (values.size() == 1) {
      return String.format(Locale.ROOT, "%.1f", values.getFirst());
    }
    List<Double> sorted = values.stream().sorted().toList();
    double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    return String.format(
        Locale.ROOT, "%.1f (%.1f to %.1f)", median, sorted.getFirst(), sorted.getLast());
  }
}
