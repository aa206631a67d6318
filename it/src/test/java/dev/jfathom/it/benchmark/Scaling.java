package dev.jfathom.it.benchmark;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What ten times the threads, the classes and the sample rate cost, against the usual. */
public final class Scaling {
  private record Size(String name, int threads, int classes, String interval) {}

  private record Cost(
      double startUpSeconds, double cores, double megabytes, long samples, long lost) {}

  private static final List<Size> SIZES =
      List.of(
          new Size("usual", 200, 2000, "10ms"),
          new Size("10 × threads", 2000, 2000, "10ms"),
          new Size("10 × classes", 200, 20_000, "10ms"),
          new Size("10 × rate", 200, 2000, "1ms"),
          new Size("10 × all", 2000, 20_000, "1ms"));

  /**
   * The target runs interpreted, since compiling each class would use more CPU than its threads do.
   */
  private static final List<String> TARGET_FLAGS = List.of("-Xint", "-Xss256k");

  private static final Duration START_UP = Duration.ofSeconds(6);
  private static final Path OUTPUT = Project.BUILD.resolve("scaling.jfr");

  private Scaling() {}

  /** The arguments are the seconds to measure for, and the events. */
  public static void main(String[] args) throws InterruptedException {
    Duration window = Duration.ofSeconds(Long.parseLong(args[0]));
    for (String event : List.of(args).subList(1, args.length)) {
      System.out.println(
          "| `-e "
              + event
              + "` | Start-up, CPU s | Then, % of a core | Peak MB | Samples | Lost |");
      System.out.println("|---|---|---|---|---|---|");
      Cost usual = null;
      for (Size size : SIZES) {
        Cost cost = measure(size, event, window);
        usual = usual == null ? cost : usual;
        System.out.printf(
            Locale.ROOT,
            "| %s | %.1f (%.1f ×) | %.1f (%.1f ×) | %.0f (%.1f ×) | %,d | %,d |%n",
            size.name(),
            cost.startUpSeconds(),
            cost.startUpSeconds() / usual.startUpSeconds(),
            100 * cost.cores(),
            cost.cores() / usual.cores(),
            cost.megabytes(),
            cost.megabytes() / usual.megabytes(),
            cost.samples(),
            cost.lost());
      }
      System.out.println();
    }
  }

  private static Cost measure(Size size, String event, Duration window)
      throws InterruptedException {
    try (Running target =
            Workload.start(Jdk.current(), TARGET_FLAGS, "Crowd", size.threads(), size.classes());
        Running jfathom =
            Command.jfathom("-e", event, "-i", size.interval(), "-f", OUTPUT, target.pid())
                .start()) {
      jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
      Thread.sleep(START_UP);
      double startUpSeconds = Proc.cpuTime(jfathom.pid()).toMillis() / 1e3;
      double cores = Footprint.coresUsed(jfathom, window);
      double megabytes = Proc.megabytes(jfathom.pid(), "VmHWM");
      jfathom.signal("TERM");
      jfathom.finish().succeeded();
      Profile profile = ProfileReader.read(OUTPUT);
      return new Cost(
          startUpSeconds,
          cores,
          megabytes,
          Quality.of(profile).samples(),
          profile.info().lostSamples());
    }
  }
}
