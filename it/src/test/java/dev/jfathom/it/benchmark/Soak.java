package dev.jfathom.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.profile.Series;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import jdk.jfr.consumer.RecordingFile;

/**
 * Records RestlessServer for a long time, with four events, and fails unless jfathom's memory,
 * descriptors and threads stay flat and the file reads back whole.
 */
public final class Soak {
  private static final String EVENTS = "cpu,wall,alloc,lock";
  private static final int JOBS_A_SECOND = 40;

  /** The recording is divided into this many parts, each a row of the table. */
  private static final int PARTS = 12;

  private static final int READINGS_IN_PART = 60;

  /** The last quarter is compared with the second, since caches fill during the first. */
  private static final double MAX_MEMORY_GROWTH = 1.05;

  /** Descriptors follow the target's threads, whose number varies. */
  private static final double MAX_COUNT_GROWTH = 1.2;

  private record Reading(double megabytes, int descriptors, int threads) {}

  private Soak() {}

  /** The arguments are the minutes, the clients' pause in milliseconds, and the file to write. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Duration length = Duration.ofMinutes(Long.parseLong(args[0]));
    Path file = Path.of(args[2]);
    List<Reading> readings;
    String summary;
    try (Running server = startServer(length, args[1])) {
      server.awaitStdout("ready\n");
      try (Running jfathom = Command.jfathom("-e", EVENTS, "-f", file, server.pid()).start()) {
        jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
        readings = watch(jfathom, server, length);
        jfathom.signal("TERM");
        summary = jfathom.finish().succeeded().stderr();
      }
    }
    System.out.println(summary);
    checkFile(file, length, summary);
    checkFlat("resident MB", readings, Reading::megabytes, MAX_MEMORY_GROWTH);
    checkFlat("descriptors", readings, Reading::descriptors, MAX_COUNT_GROWTH);
    checkFlat("threads", readings, Reading::threads, MAX_COUNT_GROWTH);
  }

  private static Running startServer(Duration length, String pauseMillis) {
    return Command.of(
            List.of(Jdk.current().java(), "-Xms256m", "-Xmx256m", "-Dpause=" + pauseMillis),
            List.of("-cp", Project.WORKLOADS + ":" + Project.WORKLOAD_LIBRARIES + "/*"),
            List.of("RestlessServer", length.plusMinutes(10).toSeconds(), JOBS_A_SECOND))
        .start();
  }

  private static List<Reading> watch(Running jfathom, Running server, Duration length)
      throws InterruptedException {
    System.out.println(
        """
        | Until minute | Resident MB, mean | Peak | Descriptors | Threads | Own CPU, % | Server's CPU, % |
        |---|---|---|---|---|---|---|\
        """);
    Duration partLength = length.dividedBy(PARTS);
    List<Reading> readings = new ArrayList<>();
    for (int part = 1; part <= PARTS; part++) {
      Duration own = Proc.cpuTime(jfathom.pid());
      Duration servers = Proc.cpuTime(server.pid());
      List<Reading> ofPart = new ArrayList<>();
      while (ofPart.size() < READINGS_IN_PART) {
        Thread.sleep(partLength.dividedBy(READINGS_IN_PART));
        ofPart.add(read(jfathom));
      }
      System.out.printf(
          Locale.ROOT,
          "| %d | %.1f | %.1f | %.0f | %.0f | %.1f | %.1f |%n",
          partLength.multipliedBy(part).toMinutes(),
          mean(ofPart, Reading::megabytes),
          ofPart.stream().mapToDouble(Reading::megabytes).max().orElseThrow(),
          mean(ofPart, Reading::descriptors),
          mean(ofPart, Reading::threads),
          100.0 * Proc.cpuTime(jfathom.pid()).minus(own).toNanos() / partLength.toNanos(),
          100.0 * Proc.cpuTime(server.pid()).minus(servers).toNanos() / partLength.toNanos());
      readings.addAll(ofPart);
    }
    return readings;
  }

  private static Reading read(Running jfathom) {
    int pid = jfathom.pid();
    assertThat(jfathom.handle().isAlive()).as("jfathom runs on: %s", jfathom.stderr()).isTrue();
    return new Reading(
        Proc.megabytes(pid, "VmRSS"), Proc.entries(pid, "fd"), Proc.entries(pid, "task"));
  }

  private static void checkFile(Path file, Duration length, String summary) throws IOException {
    List<String> warnings = new ArrayList<>();
    Profile profile = ProfileReader.read(file, Selection.ALL, warnings::add);
    assertThat(warnings).isEmpty();
    assertThat(profile.info().duration()).isGreaterThan(length.minusSeconds(5));
    assertThat(profile.series()).hasSameSizeAs(EVENTS.split(",", -1));
    long rows = 0;
    for (Series series : profile.series()) {
      long samples = Quality.of(profile.only(series)).samples();
      assertThat(samples).isPositive();
      assertThat(summary).contains(String.format(Locale.ROOT, " %,d (", samples));
      rows += series.samples().size();
    }
    long events = 0;
    try (RecordingFile jdksReader = new RecordingFile(file)) {
      for (; jdksReader.hasMoreEvents(); events++) {
        jdksReader.readEvent();
      }
    }
    assertThat(events).isGreaterThanOrEqualTo(rows);
    System.out.printf(
        Locale.ROOT,
        "The file has %.0f MB, %,d rows, %,d frames and %,d threads. The JDK reads %,d events.%n",
        Files.size(file) / 1e6,
        rows,
        profile.frames().size(),
        profile.threads().size(),
        events);
  }

  private static void checkFlat(
      String what, List<Reading> readings, ToDoubleFunction<Reading> value, double maxGrowth) {
    int quarter = readings.size() / 4;
    double second = mean(readings.subList(quarter, 2 * quarter), value);
    double last = mean(readings.subList(3 * quarter, 4 * quarter), value);
    System.out.printf(
        Locale.ROOT, "%s: %.1f in the second quarter, %.1f in the last%n", what, second, last);
    assertThat(last).as(what).isLessThanOrEqualTo(maxGrowth * second);
  }

  private static double mean(List<Reading> readings, ToDoubleFunction<Reading> value) {
    return readings.stream().mapToDouble(value).average().orElseThrow();
  }
}
