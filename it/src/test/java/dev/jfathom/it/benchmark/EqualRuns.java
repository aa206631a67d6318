package dev.jfathom.it.benchmark;

import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.jfr.write.JfrWriter;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Counts the false alarms of {@code diff} between real runs of one program, each in a new JVM. Run
 * by {@code scripts/false-alarms}.
 */
final class EqualRuns {
  /** Short, so that sampling noise is small and cannot hide the differences between runs. */
  private static final Duration INTERVAL = Duration.ofNanos(250_000);

  private static final Duration JAVAC_INTERVAL = Duration.ofMillis(1);
  private static final Duration ATTACHED_TIME = Duration.ofSeconds(2);
  private static final Path FOLDER = Project.BUILD.resolve("equal-runs");

  /** A program to record. Each run is compared with the {@code reach} runs before it. */
  private enum Program {
    JOB(1, () -> launch(Jdk.current().command(List.of(), "Job", 0.05, 0.05, 0.05), INTERVAL)),
    PACED(2, EqualRuns::attachToPaced),
    JAVAC(20, EqualRuns::compile);

    private final int reach;

    @SuppressWarnings("ImmutableEnumChecker") // The suppliers have no state.
    private final Supplier<Profile> recorder;

    Program(int reach, Supplier<Profile> recorder) {
      this.reach = reach;
      this.recorder = recorder;
    }
  }

  private EqualRuns() {}

  static void main(String[] args) throws IOException {
    int pairs = Integer.parseInt(args[0]);
    List<Program> programs = new ArrayList<>();
    for (String name : List.of(args).subList(1, args.length)) {
      programs.add(Program.valueOf(name.toUpperCase(Locale.ROOT)));
    }
    Files.createDirectories(FOLDER);
    System.out.println(
        "| Program | Runs | Pairs | Pairs with a change | Greatest ratio of totals |");
    System.out.println("|---|---|---|---|---|");
    boolean holds = true;
    for (Program program : programs) {
      holds &= measure(program, pairs);
    }
    System.exit(holds ? 0 : 1);
  }

  /** Prints a row, and returns whether the false alarms are within the stated rate. */
  private static boolean measure(Program program, int pairs) {
    String name = program.name().toLowerCase(Locale.ROOT);
    List<Path> runs = new ArrayList<>();
    int compared = 0;
    int alarms = 0;
    double greatestRatio = 1;
    while (compared < pairs) {
      Path file = store(program.recorder.get(), FOLDER.resolve(name + runs.size() + ".jfr"));
      Profile after = ProfileReader.read(file);
      for (Path earlier : runs.subList(Math.max(0, runs.size() - program.reach), runs.size())) {
        Diff diff = Diff.of(ProfileReader.read(earlier), after, ViewOptions.DEFAULT);
        compared++;
        if (diff.hasChanges()) {
          alarms++;
          System.err.println("false alarm: " + earlier + " " + file);
        }
        double ratio = 1 + diff.whole().growth();
        greatestRatio = Math.max(greatestRatio, Math.max(ratio, 1 / ratio));
      }
      runs.add(file);
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %d | %d | %.2f |%n",
        name,
        runs.size(),
        compared,
        alarms,
        greatestRatio);
    return alarms <= compared * Diff.FALSE_ALARM_RATE;
  }

  private static Path store(Profile profile, Path file) {
    try (OutputFile output = OutputFile.open(file.toString())) {
      return output.write(profile, ViewOptions.DEFAULT, new JfrWriter());
    }
  }

  private static Profile launch(List<String> command, Duration interval) {
    var options = new RecordingOptions(interval, null, false, false, EngineChoice.AUTO);
    try (Recording recording = Recording.launch(command, options)) {
      Profile profile = recording.run(_ -> {});
      if (recording.awaitExit() != 0) {
        throw new IllegalStateException("failed: " + command);
      }
      return profile;
    }
  }

  private static Profile compile() {
    Path javac = Jdk.current().home().resolve("bin/javac");
    List<Path> sources =
        List.of("Chain", "Churn", "CompileLoop", "Locks", "Loops", "Stubs").stream()
            .map(name -> Project.ROOT.resolve("it/src/main/java/" + name + ".java"))
            .toList();
    Path path = Project.ROOT.resolve("it/src/main/java");
    return launch(
        Command.words(
            javac, "-nowarn", "-d", FOLDER.resolve("classes"), "-sourcepath", path, sources),
        JAVAC_INTERVAL);
  }

  private static Profile attachToPaced() {
    var options = new RecordingOptions(INTERVAL, ATTACHED_TIME, false, false, EngineChoice.AUTO);
    try (Running target = Workload.start(Jdk.current(), List.of("-Xmx16m"), "Paced", 1000);
        Recording recording = Recording.attach(target.pid(), options)) {
      return recording.run(_ -> {});
    }
  }
}
