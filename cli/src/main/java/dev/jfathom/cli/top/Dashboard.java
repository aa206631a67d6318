package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Key;
import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.Figures;
import dev.jfathom.formats.text.FindingWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out the whole screen from the history and the user's choices. It does no terminal I/O. */
final class Dashboard {
  // The least number of rows at which each part of the screen is shown.
  private static final int ROWS_FOR_TWO_TABLES = 16;
  private static final int ROWS_FOR_THREAD_COUNTS = 12;
  private static final int ROWS_FOR_TARGET = 9;
  private static final int ROWS_FOR_CPU = 7;
  private static final int ROWS_FOR_STATUS = 5;
  private static final int ROWS_FOR_FOOTER = 3;

  private static final double SHARE_OF_THREADS = 0.42;

  private final History history;
  private final ViewOptions options;
  private final int cpus;
  private final Controls controls = new Controls();

  /**
   * Cached figures, keyed by whether they cover all samples or only recent ones. They are dropped
   * when there is a new slice and the view is not paused.
   */
  private final Map<Boolean, Reading> readings = new HashMap<>();

  private Duration readAt = Duration.ZERO;
  private @Nullable Line message;

  Dashboard(History history, ViewOptions options, int cpus) {
    this.history = history;
    this.options = options;
    this.cpus = cpus;
  }

  /** Call {@link #render} between two keys, since a key acts on the rows that were last shown. */
  Controls.Request press(Key key) {
    message = null;
    Controls.Request request = controls.press(key);
    if (controls.isPaused) {
      reading(false);
      reading(true);
    }
    return request;
  }

  /** Shows a message in place of the key hints, until the next key is pressed. */
  void say(Line line) {
    message = line;
  }

  /** Whether there are newer figures to show. */
  boolean isStale() {
    return !controls.isPaused && !readAt.equals(history.elapsed());
  }

  /** Exactly as many lines as there are rows, and none too wide. */
  List<Line> render(int width, int rows) {
    if (isStale()) {
      readAt = history.elapsed();
      readings.clear();
    }
    Reading reading = reading(controls.showsAll);
    int body = rows >= ROWS_FOR_FOOTER ? rows - 1 : rows;
    List<Line> lines = new ArrayList<>();
    if (controls.showsHelp) {
      List<String> notes =
          reading == null ? List.of() : FindingWords.notes(reading.digest().info());
      lines.addAll(controls.helpPane.render(Help.table(notes, width), width, body, true));
    } else if (reading == null) {
      lines.add(Line.of("Taking the first samples...", Style.FAINT));
      lines.addAll(Collections.nCopies(body - 1, new Line()));
    } else {
      lines.addAll(header(reading, width, rows));
      lines.addAll(tables(reading.digest(), width, body - lines.size(), rows));
    }
    if (body < rows) {
      lines.add(footer(width));
    }
    return lines.stream().map(line -> line.cut(width)).toList();
  }

  private @Nullable Reading reading(boolean all) {
    return readings.computeIfAbsent(all, _ -> history.read(all).orElse(null));
  }

  private MethodSums shownEvent(Digest digest) {
    return digest.events().get(Math.floorMod(controls.event, digest.events().size()));
  }

  private List<Line> header(Reading reading, int width, int rows) {
    List<Line> lines = new ArrayList<>();
    if (rows >= ROWS_FOR_TARGET) {
      lines.add(Header.target(reading, width));
    }
    if (rows >= ROWS_FOR_CPU) {
      lines.add(Header.cpu(reading.digest(), cpus, width));
    }
    if (rows >= ROWS_FOR_THREAD_COUNTS) {
      lines.add(Header.threads(reading.digest(), width));
    }
    if (rows >= ROWS_FOR_STATUS) {
      lines.add(status(reading, width));
    }
    return lines;
  }

  private Line status(Reading reading, int width) {
    MethodSums shown = shownEvent(reading.digest());
    Line line = controls.isPaused ? Line.of(" PAUSED ", Style.ALERT).add(" ") : new Line();
    for (MethodSums sums : reading.digest().events()) {
      String name = sums.event.name();
      line.add(
          sums.equals(shown)
              ? Line.of("[" + name + "]", Style.STRONG)
              : Line.of(" " + name + " ", Style.FAINT));
    }
    line.add("  " + Header.coverage(reading, shown));
    int notes = reading.digest().info().findings().size();
    return notes == 0
        ? line
        : line.addIfRoom(
            Line.of("  " + Figures.count(notes, "note") + " under ?", Style.GC), width);
  }

  private List<Line> tables(Digest digest, int width, int room, int rows) {
    if (controls.isZoomed || rows < ROWS_FOR_TWO_TABLES) {
      return controls.onThreads ? threads(digest, width, room) : methods(digest, width, room);
    }
    int forThreads = (int) (room * SHARE_OF_THREADS);
    List<Line> lines = new ArrayList<>(methods(digest, width, room - forThreads));
    lines.addAll(threads(digest, width, forThreads));
    return lines;
  }

  private List<Line> methods(Digest digest, int width, int room) {
    MethodSums sums = shownEvent(digest);
    Pane pane = controls.methodPanes.getLast();
    boolean hasFocus = !controls.onThreads;
    if (pane.subject.isEmpty()) {
      return pane.render(MethodTables.methods(sums, controls.methodOrder), width, room, hasFocus);
    }
    return titled(
        MethodTables.callersTitle(sums, pane.subject, width),
        pane.render(MethodTables.callers(sums, pane.subject), width, room - 1, hasFocus));
  }

  private List<Line> threads(Digest digest, int width, int room) {
    Pane pane = controls.threadPanes.getLast();
    boolean hasFocus = controls.onThreads;
    if (pane.subject.isEmpty()) {
      Table table = ThreadTables.threads(digest, controls.threadOrder, width);
      return pane.render(table, width, room, hasFocus);
    }
    return titled(
        ThreadTables.stackTitle(digest, pane.subject),
        pane.render(ThreadTables.stack(digest, pane.subject, options), width, room - 1, hasFocus));
  }

  private static List<Line> titled(Line title, List<Line> table) {
    return Stream.concat(Stream.of(title), table.stream()).toList();
  }

  /** The bottom line. Its last column stays free: writing there makes some terminals scroll. */
  private Line footer(int width) {
    int room = width - 1;
    if (controls.isTyping) {
      return Line.of("Filter: ", Style.LABEL)
          .add(controls.focused().filter)
          .add(" ", Style.SELECTED)
          .addIfRoom(Line.of("   Enter keeps it, Esc clears it", Style.FAINT), room)
          .cut(room);
    }
    return (message == null ? Help.footer(room, controls.canGoBack()) : message).cut(room);
  }
}
