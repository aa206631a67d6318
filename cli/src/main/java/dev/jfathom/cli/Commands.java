package dev.jfathom.cli;

import dev.jfathom.Jfathom;
import java.util.List;
import picocli.CommandLine;

/**
 * The commands by name. Only the chosen one gets a parser, since building all would slow start-up.
 */
public final class Commands {
  public static final String DEFAULT = "record";
  public static final List<String> DOCUMENTED =
      List.of(DEFAULT, "top", "dump", "ps", "list", "convert", "diff");

  private static final String FIXTURE = "fixture";

  private Commands() {}

  /** A parser that serves only to describe the command, as for the man page. */
  public static CommandLine parser(String name) {
    return parser(name, List.of());
  }

  static boolean has(String name) {
    return DOCUMENTED.contains(name) || name.equals(FIXTURE);
  }

  /** Whether what follows {@code --} is a command to launch. */
  static boolean launches(String name) {
    return name.equals(DEFAULT) || name.equals("top");
  }

  static CommandLine parser(String name, List<String> launched) {
    Object command =
        switch (name) {
          case DEFAULT -> new RecordCommand(launched);
          case "top" -> new TopCommand(launched);
          case "dump" -> new DumpCommand();
          case "ps" -> new PsCommand();
          case "list" -> new ListCommand();
          case "convert" -> new ConvertCommand();
          case "diff" -> new DiffCommand();
          case FIXTURE -> new FixtureCommand();
          default -> throw new IllegalArgumentException(name);
        };
    CommandLine parser =
        new CommandLine(command).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
    parser.getCommandSpec().versionProvider(() -> new String[] {"jfathom " + Jfathom.version()});
    return parser;
  }
}
