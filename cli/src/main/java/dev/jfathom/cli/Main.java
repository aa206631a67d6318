package dev.jfathom.cli;

import dev.jfathom.cli.output.Stderr;
import dev.jfathom.core.SetupException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, runs it, and turns its failures into one line and an exit status. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(args));
  }

  /** Runs a command line in this JVM, and returns its exit status. */
  public static int run(String... args) {
    if (args.length > 0 && args.length <= 2 && args[0].equals("help")) {
      return args.length == 2 && Commands.has(args[1]) ? run(args[1], "--help") : run("--help");
    }
    boolean isNamed = args.length > 0 && Commands.has(args[0]);
    String name = isNamed ? args[0] : Commands.DEFAULT;
    List<String> words = List.of(args).subList(isNamed ? 1 : 0, args.length);

    // What follows "--" is the launched command's, so the parser never sees it.
    int separator = Commands.launches(name) ? words.indexOf("--") : -1;
    List<String> ours = separator < 0 ? words : words.subList(0, separator);
    List<String> launched = separator < 0 ? List.of() : words.subList(separator + 1, words.size());

    return Commands.parser(name, launched)
        .setParameterExceptionHandler((e, arguments) -> unparsable(name, e, arguments))
        .setExecutionStrategy(parsed -> execute(name, parsed))
        .setExecutionExceptionHandler(Main::failure)
        .execute(ours.toArray(String[]::new));
  }

  private static int execute(String command, ParseResult parsed) {
    return AsprofAdvice.forValues(command, parsed)
        .map(advice -> wrongUsage(parsed.commandSpec().commandLine(), advice))
        .orElseGet(() -> new CommandLine.RunLast().execute(parsed));
  }

  /**
   * Reports a parse error. If the arguments name java, the user has probably forgotten "--", and
   * the parser's complaint about java's options would mislead.
   */
  private static int unparsable(String command, ParameterException e, String[] arguments) {
    boolean namesJava = Stream.of(arguments).anyMatch(word -> word.matches("(.*/)?java"));
    List<String> unknown =
        e instanceof UnmatchedArgumentException unmatched ? unmatched.getUnmatched() : List.of();
    return wrongUsage(
        e.getCommandLine(),
        namesJava
            ? "put -- before a command to launch, as in: jfathom -- java -jar app.jar"
            : AsprofAdvice.forUnknown(command, unknown).orElse(e.getMessage()));
  }

  private static int wrongUsage(CommandLine parser, @Nullable String problem) {
    Stderr.say(problem + " (see " + parser.getCommandSpec().qualifiedName() + " --help)");
    return ExitCode.USAGE;
  }

  /** Anything but a {@link SetupException} is a bug, and keeps its stack trace. */
  private static int failure(Exception e, CommandLine parser, ParseResult parsed) throws Exception {
    if (e instanceof WrongUsage) {
      return wrongUsage(parser, e.getMessage());
    }
    if (!(e instanceof SetupException failure)) {
      throw e;
    }
    Stderr.say(failure);
    return ExitCode.SOFTWARE;
  }
}
