package dev.jfathom.cli.packaging;

import dev.jfathom.Jfathom;
import dev.jfathom.cli.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Writes the man page and the shell's completion from the commands' own descriptions.
 *
 * <p>Usage: {@code ShellFiles MAN_PAGE COMPLETION}
 */
final class ShellFiles {
  private ShellFiles() {}

  public static void main(String[] args) throws IOException {
    CommandLine all = Commands.parser(Commands.DEFAULT);
    Commands.DOCUMENTED.forEach(name -> all.addSubcommand(name, Commands.parser(name)));
    Files.writeString(Path.of(args[0]), manPage());
    Files.writeString(Path.of(args[1]), AutoComplete.bash("jfathom", all));
  }

  private static String manPage() {
    StringBuilder page = new StringBuilder();
    page.append(".TH JFATHOM 1 \"\" \"jfathom %s\"\n.nh\n.ad l\n".formatted(Jfathom.version()));
    page.append(".SH NAME\njfathom \\- profile a JVM, or dump its threads, from outside\n");
    for (String name : Commands.DOCUMENTED) {
      page.append(".SH JFATHOM ").append(name.toUpperCase(Locale.ROOT)).append('\n');
      describe(Commands.parser(name), page);
    }
    return page.append(".SH SEE ALSO\nThe manual is in the package's share/doc/jfathom.\n")
        .toString();
  }

  private static void describe(CommandLine command, StringBuilder page) {
    CommandSpec spec = command.getCommandSpec();
    Help help = command.setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF)).getHelp();
    asWritten(help.synopsis(0) + "\n" + help.description().strip(), page);
    for (OptionSpec option : spec.options()) {
      if (!option.hidden()) {
        String value = option.arity().max() == 0 ? "" : " " + option.paramLabel();
        page.append(".TP\n\\fB")
            .append(escaped(String.join(", ", option.names())))
            .append("\\fR")
            .append(escaped(value))
            .append('\n')
            .append(escaped(String.join(" ", option.description())))
            .append('\n');
      }
    }
    asWritten(help.footer(), page);
  }

  private static void asWritten(String text, StringBuilder page) {
    if (!text.isBlank()) {
      page.append(".PP\n.nf\n").append(escaped(text.stripTrailing())).append("\n.fi\n");
    }
  }

  /**
   * Escapes text for roff, in which a line that starts with a dot or an apostrophe is a request.
   */
  private static String escaped(String text) {
    return text.replace("\\", "\\e").replace("-", "\\-").replaceAll("(?m)^(?=[.'])", "\\\\&");
  }
}
