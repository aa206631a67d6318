package dev.jfathom.cli.top;

import dev.jfathom.cli.top.MethodSums.Method;
import dev.jfathom.cli.top.Table.Column;
import dev.jfathom.cli.top.Table.Row;
import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.profile.Event;
import dev.jfathom.formats.text.Figures;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The tables of methods and of one method's callers. */
final class MethodTables {
  enum Order {
    SELF,
    TOTAL,
    NAME
  }

  private static final int AMOUNT_WIDTH = 12;
  private static final int WIDTH_FOR_TWO_SHARES = 44;
  private static final int WIDTH_FOR_BAR = 80;
  private static final int WIDTH_FOR_AMOUNTS = 110;

  private MethodTables() {}

  static Table methods(MethodSums sums, Order order) {
    Comparator<Method> bySelf = Comparator.comparingLong(method -> -method.self);
    Comparator<Method> byTotal = Comparator.comparingLong(method -> -method.total);
    Comparator<Method> byName = Comparator.comparing(method -> method.name);
    Comparator<Method> comparator =
        switch (order) {
          case SELF -> bySelf.thenComparing(byTotal).thenComparing(byName);
          case TOTAL -> byTotal.thenComparing(bySelf).thenComparing(byName);
          case NAME -> byName;
        };
    // The heaviest method fills its bar, so that a flat profile has bars too.
    ToLongFunction<Method> drawn = method -> order == Order.SELF ? method.self : method.total;
    long fullBar = sums.methods().stream().mapToLong(drawn).max().orElse(0);
    Function<Method, Line> bar =
        method -> Cells.bar(method.self, drawn.applyAsLong(method), fullBar);
    return new Table(
        List.of(
            Column.number("SELF", Cells.SHARE_WIDTH, order == Order.NAME ? 0 : WIDTH_FOR_TWO_SHARES)
                .sortedIf(order == Order.SELF),
            Column.number("TOTAL", Cells.SHARE_WIDTH, WIDTH_FOR_TWO_SHARES)
                .sortedIf(order == Order.TOTAL),
            Column.number("SELF " + measure(sums.event), AMOUNT_WIDTH, WIDTH_FOR_AMOUNTS),
            Column.number("TOTAL " + measure(sums.event), AMOUNT_WIDTH, WIDTH_FOR_AMOUNTS),
            Column.text("", Cells.BAR_WIDTH, WIDTH_FOR_BAR),
            Column.text("METHOD", 0, 0).sortedIf(order == Order.NAME)),
        sums.methods().stream().sorted(comparator).map(method -> row(sums, method, bar)).toList(),
        "no " + sums.event.name() + " samples in this time");
  }

  static Table callers(MethodSums sums, String name) {
    Method callee = sums.find(name);
    return new Table(
        List.of(
            Column.number("SHARE", Cells.SHARE_WIDTH, 0).sortedIf(true),
            Column.number("OF ALL", Cells.SHARE_WIDTH, WIDTH_FOR_TWO_SHARES),
            Column.number(measure(sums.event), AMOUNT_WIDTH, WIDTH_FOR_AMOUNTS),
            Column.text("", Cells.BAR_WIDTH, WIDTH_FOR_BAR),
            Column.text("CALLER", 0, 0)),
        callee.callers.entrySet().stream()
            .sorted(
                Map.Entry.<String, Long>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(call -> callerRow(sums, callee, call.getKey(), call.getValue()))
            .toList(),
        callee.total == 0 ? "no samples in this time" : "no callers: it is the outermost frame");
  }

  static Line callersTitle(MethodSums sums, String name, int width) {
    Method method = sums.find(name);
    Line label = Line.of("Callers of ", Style.LABEL);
    return label
        .add(Cells.name(name, width - label.width()).in(Style.STRONG))
        .addIfRoom(
            Line.of("  self ", Style.LABEL)
                .add(Cells.share(method.self, sums.weight()))
                .add("  total ", Style.LABEL)
                .add(Cells.share(method.total, sums.weight())),
            width);
  }

  private static Row row(MethodSums sums, Method method, Function<Method, Line> bar) {
    return new Row(
        method.name,
        method.name,
        room ->
            List.of(
                Cells.share(method.self, sums.weight()),
                Cells.share(method.total, sums.weight()),
                Cells.amount(method.self, sums.event),
                Cells.amount(method.total, sums.event),
                bar.apply(method),
                name(method, room)));
  }

  /** The method's name, and any methods inlined into it. The table cuts off what does not fit. */
  private static Line name(Method method, int room) {
    Line name = Cells.name(method.name, room);
    return method.inlined.isEmpty()
        ? name
        : name.add("  " + Figures.inlinedMethods(List.copyOf(method.inlined)), Style.FAINT);
  }

  private static Row callerRow(MethodSums sums, Method callee, String caller, long weight) {
    return new Row(
        caller,
        caller,
        room ->
            List.of(
                Cells.share(weight, callee.total),
                Cells.share(weight, sums.weight()),
                Cells.amount(weight, sums.event),
                Cells.bar(weight, weight, callee.total),
                Cells.name(caller, room)));
  }

  private static String measure(Event event) {
    return switch (event.unit()) {
      case NANOSECONDS -> "TIME";
      case BYTES -> "BYTES";
      case EVENTS -> "COUNT";
    };
  }
}
