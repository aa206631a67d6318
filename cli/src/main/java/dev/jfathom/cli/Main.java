package dev.jfathom.cli;

import dev.jfathom.Jfathom;
import dev.jfathom.core.SetupException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Picks the command, runs it, and turns its failures into one line and an exit status. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // What follows "--" is the launched command's, so the parser never sees it.
    List<String> words = List.of(args);
    int separator = words.indexOf("--");
    List<String> ours = separator < 0 ? words : words.subList(0, separator);
    List<String> launched = separator < 0 ? List.of() : words.subList(separator + 1, words.size());

    System.exit(
        switch (ours.isEmpty() ? "" : ours.getFirst()) {
          case "record" -> run(new RecordCommand(launched), ours.subList(1, ours.size()));
          case "convert" -> run(new ConvertCommand(), words.subList(1, words.size()));
          case "diff" -> run(new DiffCommand(), words.subList(1, words.size()));
          case "dump" -> run(new DumpCommand(), words.subList(1, words.size()));
          case "fixture" -> run(new FixtureCommand(), words.subList(1, words.size()));
          case "list" -> run(new ListCommand(), words.subList(1, words.size()));
          case "top" -> run(new TopCommand(launched), ours.subList(1, ours.size()));
          case "ps" -> run(new PsCommand(), words.subList(1, words.size()));
          default -> run(new RecordCommand(launched), ours);
        });
  }

  /** Each command is parsed alone: building the models of the others would slow the start. */
  private static int run(Callable<Integer> command, List<String> arguments) {
    CommandLine parser =
        new CommandLine(command)
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setParameterExceptionHandler(Main::unparsable)
            .setExecutionExceptionHandler(Main::failure);
    parser.getCommandSpec().versionProvider(() -> new String[] {"jfathom " + Jfathom.version()});
    return parser.execute(arguments.toArray(String[]::new));
  }

  /** With the "--" forgotten, the parser would complain of java's options as if they were ours. */
  private static int unparsable(ParameterException e, String[] arguments) {
    boolean namesJava = Stream.of(arguments).anyMatch(word -> word.matches("(.*/)?java"));
    return wrongUsage(
        namesJava
            ? "put -- before a command to launch, as in: jfathom -- java -jar app.jar"
            : e.getMessage());
  }

  static int wrongUsage(@Nullable String problem) {
    Stderr.say(problem + " (see jfathom --help)");
    return ExitCode.USAGE;
  }

  /** Anything but a {@link SetupException} is a bug, and keeps its stack trace. */
  private static int failure(Exception e, CommandLine parser, ParseResult parsed) throws Exception {
    if (!(e instanceof SetupException failure)) {
      throw e;
    }
    Stderr.say(failure);
    return ExitCode.SOFTWARE;
  }
}
