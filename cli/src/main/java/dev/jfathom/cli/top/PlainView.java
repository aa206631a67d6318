package dev.jfathom.cli.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Prints the figures as tables with no control codes, for pipes, files and dumb terminals. */
public final class PlainView {
  private static final int METHODS = 15;
  private static final int THREADS = 10;
  private static final Duration POLL = Duration.ofMillis(50);

  private final History history;
  private final OutputStream out;
  private Duration printedAt = Duration.ZERO;

  public PlainView(History history, OutputStream out) {
    this.history = history;
    this.out = out;
  }

  /**
   * Prints the recent figures after each slice, until {@code isOver} is true.
   *
   * @throws IOException if the reader has gone
   */
  public void run(BooleanSupplier isOver) throws IOException {
    while (!isOver.getAsBoolean()) {
      if (history.elapsed().equals(printedAt)) {
        LockSupport.parkNanos(POLL.toNanos());
      } else {
        print(false);
      }
    }
  }

  /** Prints the figures of all that has been collected. */
  public void printAll() throws IOException {
    print(true);
  }

  private void print(boolean all) throws IOException {
    Optional<Reading> reading = history.read(all);
    if (reading.isPresent()) {
      printedAt = reading.get().elapsed();
      StringBuilder text = new StringBuilder();
      lines(reading.get())
          .forEach(line -> text.append(line.toString().stripTrailing()).append('\n'));
      out.write(text.toString().getBytes(UTF_8));
    }
  }

  private static List<Line> lines(Reading reading) {
    Digest digest = reading.digest();
    MethodSums main = digest.events().getFirst();
    List<Line> lines = new ArrayList<>();
    lines.add(Header.target(reading, Table.UNLIMITED));
    lines.add(Header.cpu(digest, 1, Table.UNLIMITED));
    lines.add(Header.threads(digest, Table.UNLIMITED));
    lines.add(Line.of(main.event.name() + ", " + Header.coverage(reading, main)));
    addTable(lines, MethodTables.methods(main, MethodTables.Order.SELF), METHODS);
    addTable(lines, ThreadTables.threads(digest, ThreadTables.Order.CPU, Table.UNLIMITED), THREADS);
    lines.add(new Line());
    return lines;
  }

  private static void addTable(List<Line> lines, Table table, int rows) {
    lines.add(new Line());
    lines.add(table.heading(Table.UNLIMITED, Style.PLAIN, Style.PLAIN));
    table.rows().stream().limit(rows).forEach(row -> lines.add(table.line(row, Table.UNLIMITED)));
    if (table.rows().isEmpty()) {
      lines.add(Line.of("  " + table.whenEmpty()));
    }
  }
}
