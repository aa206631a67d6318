package dev.jfathom.cli;

import dev.jfathom.cli.flags.Durations;
import dev.jfathom.cli.output.Stderr;
import dev.jfathom.cli.output.Stdout;
import dev.jfathom.core.SetupException;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.replay.Replay;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom fixture}, which the main help leaves out. */
@Command(
    name = "jfathom fixture",
    description = "Saves one sample in a file, so that a wrong stack can be reported and tested.",
    mixinStandardHelpOptions = true)
final class FixtureCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    throw new WrongUsage("fixture needs a subcommand; use 'fixture record' or 'fixture replay'");
  }

  @Command(
      name = "record",
      description =
          "Samples a running process, and writes the first sample that matches the options to a new"
              + " file.",
      mixinStandardHelpOptions = true)
  int record(
      @Option(names = "--broken", description = "Wait for a stack that is incomplete or guessed.")
          boolean broken,
      @Option(
              names = "--suspend",
              description =
                  "Sample by suspending threads, as --engine stop does, instead of with perf.")
          boolean suspend,
      @Option(names = "--hold", hidden = true) boolean suspendByOldName,
      @Option(
              names = "--top",
              paramLabel = "REGEX",
              description =
                  "Wait for a stack whose first line, as replay prints it, contains this text.")
          @Nullable Pattern top,
      @Option(
              names = {"-d", "--duration"},
              paramLabel = "TIME",
              defaultValue = "60",
              converter = Durations.SecondsIfBare.class,
              description = "Give up after this long. Default: 60 (seconds).")
          Duration patience,
      @Parameters(
              index = "0",
              paramLabel = "PID|NAME",
              description = "A pid, main class, jar or assembly.")
          String target,
      @Parameters(index = "1", paramLabel = "FILE", description = "The file to create.")
          Path file) {
    // Check the file first, so that a rare sample is not found and then lost.
    Path folder = file.toAbsolutePath().resolveSibling(".");
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) || !Files.isWritable(folder)) {
      throw new SetupException("cannot create " + file + ": name a new file in a writable folder");
    }
    Fixture fixture =
        new FixtureRecorder(TargetFinder.find(target), suspend || suspendByOldName)
            .record("sample", (_, stack) -> isWanted(stack, broken, top), patience);
    FixtureFile.write(file, List.of(fixture));
    print(fixture);
    Stderr.say(
        "wrote %s. It contains stack and other memory of the target, which may include secrets, so share it only"
                .formatted(file)
            + " as you would a core file");
    return ExitCode.OK;
  }

  @Command(
      name = "replay",
      description = "Walks the samples in a file again, and prints their stacks.",
      mixinStandardHelpOptions = true)
  int replay(
      @Parameters(paramLabel = "FILE", description = "A file that 'fixture record' wrote.")
          Path file) {
    boolean sufficed = true;
    for (Fixture fixture : FixtureFile.read(file)) {
      sufficed &= print(fixture);
    }
    return sufficed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static boolean isWanted(NamedStack stack, boolean broken, @Nullable Pattern top) {
    return !(broken && stack.isComplete()) && (top == null || top.matcher(stack.top()).find());
  }

  /** Prints the replayed stack. Returns whether the fixture had all the data that the walk read. */
  private static boolean print(Fixture fixture) {
    Replay replay = new Replay(fixture, true);
    Stdout.print(replay.report());
    List<String> unrecorded = replay.unrecorded();
    if (!unrecorded.isEmpty()) {
      Stderr.say(
          "the walk of '%s' needed %s, which was not recorded (%d missing in all); record it again"
              .formatted(fixture.name(), unrecorded.getFirst(), unrecorded.size()));
    }
    return unrecorded.isEmpty();
  }
}
