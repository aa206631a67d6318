package dev.jfathom.cli.top;

import dev.jfathom.cli.top.Table.Column;
import dev.jfathom.cli.top.Table.Row;
import dev.jfathom.cli.top.ThreadSums.Entry;
import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.ViewOptions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The tables of threads and of one thread's stack. */
final class ThreadTables {
  enum Order {
    CPU,
    STATE,
    NAME
  }

  private static final int ID_WIDTH = 7;
  private static final int STATE_WIDTH = 8;
  private static final int KIND_WIDTH = 11;
  private static final int MIN_NAME_WIDTH = 8;
  private static final int MAX_NAME_WIDTH = 40;
  private static final int WIDTH_FOR_STATE = 28;
  private static final int WIDTH_FOR_FRAME = 48;
  private static final int WIDTH_FOR_ID = 100;
  private static final int WIDTH_FOR_STATE_SHARES = 120;

  private ThreadTables() {}

  /** The table of threads. A thread that has ended is listed as long as it has CPU time. */
  static Table threads(Digest digest, Order order, int width) {
    List<Entry> threads =
        digest.threads().entries().stream()
            .filter(entry -> entry.state != null || entry.cpuNanos > 0)
            .sorted(comparator(order))
            .toList();
    int longest = threads.stream().mapToInt(e -> Line.of(e.thread.name()).width()).max().orElse(0);
    int nameWidth = Math.clamp(Math.min(longest, width / 5), MIN_NAME_WIDTH, MAX_NAME_WIDTH);
    long span = digest.info().duration().toNanos();
    return new Table(
        List.of(
            Column.number("CPU", Cells.SHARE_WIDTH, 0).sortedIf(order == Order.CPU),
            Column.number("RUNNING", Cells.SHARE_WIDTH, WIDTH_FOR_STATE_SHARES),
            Column.number("BLOCKED", Cells.SHARE_WIDTH, WIDTH_FOR_STATE_SHARES),
            Column.number("TID", ID_WIDTH, WIDTH_FOR_ID),
            Column.text("STATE", STATE_WIDTH, WIDTH_FOR_STATE).sortedIf(order == Order.STATE),
            Column.text("THREAD", width < WIDTH_FOR_FRAME ? 0 : nameWidth, 0)
                .sortedIf(order == Order.NAME),
            Column.text("CURRENT FRAME", 0, WIDTH_FOR_FRAME)),
        threads.stream().map(entry -> row(entry, span)).toList(),
        "no threads seen in this time");
  }

  static Table stack(Digest digest, String key, ViewOptions options) {
    List<Frame> frames =
        digest.threads().find(key).map(entry -> entry.position.stack()).orElse(List.of());
    return new Table(
        List.of(Column.text("KIND", KIND_WIDTH, WIDTH_FOR_FRAME), Column.text("FRAME", 0, 0)),
        IntStream.range(0, frames.size()).mapToObj(i -> row(i, frames.get(i), options)).toList(),
        "the thread has ended");
  }

  static Line stackTitle(Digest digest, String key) {
    Line title = Line.of("Stack of ", Style.LABEL);
    return digest
        .threads()
        .find(key)
        .map(e -> title.add(FrameNames.thread(e.thread), Style.STRONG).add("  ").add(state(e)))
        .orElseGet(() -> title.add("a thread that has ended"));
  }

  private static Comparator<Entry> comparator(Order order) {
    Comparator<Entry> byCpu = Comparator.comparingLong(entry -> -entry.cpuNanos);
    Comparator<Entry> byState =
        Comparator.comparing(entry -> entry.state, Comparator.nullsLast(Comparator.naturalOrder()));
    Comparator<Entry> byName =
        Comparator.<Entry, String>comparing(e -> e.thread.name(), String.CASE_INSENSITIVE_ORDER)
            .thenComparing(entry -> entry.key);
    // Among idle threads, those of the program go before those of the JDK.
    Comparator<Entry> byOwner = Comparator.comparing(entry -> !entry.position.isInProgram());
    return switch (order) {
      case CPU -> byCpu.thenComparing(byOwner).thenComparing(byState).thenComparing(byName);
      case STATE -> byState.thenComparing(byCpu).thenComparing(byOwner).thenComparing(byName);
      case NAME -> byName;
    };
  }

  /**
   * Shares are capped at 100%, since a thread's samples can add up to a little more than the span.
   */
  private static Row row(Entry entry, long span) {
    Position position = entry.position;
    return new Row(
        entry.key,
        String.join(
            "\n", entry.thread.name(), stateName(entry), position.current(), position.origin()),
        room ->
            List.of(
                Cells.share(entry.hasId() ? Math.min(entry.cpuNanos, span) : entry.cpuNanos, span),
                Cells.share(Math.min(entry.runningNanos, span), span),
                Cells.share(Math.min(entry.blockedNanos, span), span),
                Line.of(entry.hasId() ? Integer.toString(entry.thread.tid()) : "-", Style.FAINT),
                state(entry),
                Line.of(entry.thread.name(), Style.STRONG),
                place(position, room)));
  }

  private static Row row(int depth, Frame frame, ViewOptions options) {
    String name = FrameNames.routine(frame, options);
    String file = frame.routine().sourceFile();
    String where =
        frame.isManaged()
            ? file + (frame.line() > 0 ? ":" + frame.line() : "")
            : frame.routine().name().isEmpty() ? "" : frame.routine().owner();
    Line source = Line.of(where.isEmpty() ? "" : "  " + where, Style.LABEL);
    String kind = frame.kind() == FrameKind.CPP ? "c++" : SafeText.of(frame.kindName());
    return new Row(
        Integer.toString(depth),
        name,
        room ->
            List.of(
                Line.of(kind, Style.FAINT), Cells.name(name, room - source.width()).add(source)));
  }

  private static Line place(Position position, int room) {
    if (position.origin().isEmpty()) {
      return Cells.name(position.current(), room);
    }
    Line current = Cells.name(position.current(), 0).add(" < ", Style.LABEL);
    return current.add(Cells.name(position.origin(), room - current.width()));
  }

  private static Line state(Entry entry) {
    ThreadState state = entry.state;
    return Line.of(stateName(entry), state == null ? Style.FAINT : Cells.styleOf(state));
  }

  private static String stateName(Entry entry) {
    ThreadState state = entry.state;
    if (state != null) {
      return Cells.nameOf(state);
    }
    return entry.hasId() ? "ended" : "-";
  }
}
