package dev.jfathom.cli.top;

import dev.jfathom.cli.top.terminal.Line;
import dev.jfathom.cli.top.terminal.Style;
import dev.jfathom.core.profile.Activity;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.formats.text.Figures;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The lines above the tables. Each leaves out what it has no room for, the least needed first. */
final class Header {
  private static final int MIN_METER_WIDTH = 8;
  private static final int MAX_METER_WIDTH = 50;

  /**
   * Room for the meter's brackets and the figures. It is fixed, so that the meter keeps its length.
   */
  private static final int FIGURES_WIDTH = 50;

  private Header() {}

  static Line target(Reading reading, int width) {
    RecordingInfo info = reading.digest().info();
    Duration elapsed = reading.elapsed();
    String clock =
        String.format(
            Locale.ROOT,
            "  %d:%02d:%02d",
            elapsed.toHours(),
            elapsed.toMinutesPart(),
            elapsed.toSecondsPart());
    int room = Math.max(0, width - clock.length());
    return Line.of(info.program(), Style.STRONG)
        .cut(room)
        .addIfRoom(Line.of("  pid ", Style.LABEL).add(Integer.toString(info.pid())), room)
        .addIfRoom(Line.of("  " + info.runtime()), room)
        .addIfRoom(Line.of("  engine ", Style.LABEL).add(info.engine()), room)
        .padTo(width == Table.UNLIMITED ? 0 : room)
        .add(clock);
  }

  /** The line with the CPU meter. 100% is one CPU, and a full meter is all of them. */
  static Line cpu(Digest digest, int cpus, int width) {
    long span = Math.max(1, digest.info().duration().toNanos());
    long used = digest.info().targetCpuTime().toNanos();
    Line line =
        Line.of("CPU ", Style.LABEL)
            .add(
                String.format(Locale.ROOT, "%3d%%", Math.round(100.0 * used / span)), Style.STRONG);
    int meterWidth = Math.min(width - FIGURES_WIDTH, MAX_METER_WIDTH);
    if (meterWidth >= MIN_METER_WIDTH && width != Table.UNLIMITED) {
      line.add(" [").add(meter(digest, Cells.ticks(used, span * cpus, meterWidth)));
      line.padTo("CPU 100% [".length() + meterWidth).add("]");
    }
    Line vm =
        part(digest, "GC", Activity.GARBAGE_COLLECTION, Style.GC)
            .add(part(digest, "JIT", Activity.COMPILATION, Style.JIT));
    return line.addIfRoom(part(digest, "app", Activity.APPLICATION, Style.GOOD), width - vm.width())
        .add(vm);
  }

  static Line threads(Digest digest, int width) {
    List<ThreadState> states =
        digest.threads().entries().stream()
            .flatMap(entry -> Stream.ofNullable(entry.state))
            .toList();
    Line line = Line.of("Threads ", Style.LABEL).add(Integer.toString(states.size()), Style.STRONG);
    for (ThreadState state : ThreadState.values()) {
      int count = Collections.frequency(states, state);
      Style style = count == 0 ? Style.FAINT : Cells.styleOf(state);
      line.addIfRoom(Line.of("  " + count + " " + Cells.nameOf(state), style), width);
    }
    return line;
  }

  /** As in "last 5 s, 500 samples". */
  static String coverage(Reading reading, MethodSums shown) {
    RecordingInfo info = reading.digest().info();
    Duration span = info.duration();
    // Round to whole seconds, since the fraction would flicker.
    Duration rounded =
        span.toSeconds() == 0 ? span : span.plusMillis(500).truncatedTo(ChronoUnit.SECONDS);
    return (reading.isAll() ? "all collected: " : "last ")
        + Figures.time(rounded)
        + ", "
        + Figures.count(shown.samples(), "sample")
        + (info.lostSamples() > 0 ? ", " + info.lostSamples() + " lost" : "");
  }

  private static Line meter(Digest digest, int length) {
    long gc = digest.cpuNanos(Activity.GARBAGE_COLLECTION);
    int vmTicks =
        Cells.ticks(gc + digest.cpuNanos(Activity.COMPILATION), digest.cpuNanos(), length);
    int gcTicks = Cells.ticks(gc, digest.cpuNanos(), length);
    return Line.of("|".repeat(length - vmTicks), Style.GOOD)
        .add("g".repeat(gcTicks), Style.GC)
        .add("j".repeat(vmTicks - gcTicks), Style.JIT);
  }

  private static Line part(Digest digest, String name, Activity activity, Style style) {
    return Line.of("  " + name + " ", style)
        .add(Figures.percent(digest.cpuNanos(activity), digest.cpuNanos()));
  }
}
