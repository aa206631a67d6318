package dev.jfathom.cli;

import dev.jfathom.cli.output.Stdout;
import dev.jfathom.core.SafeText;
import dev.jfathom.process.find.ListedProcess;
import dev.jfathom.process.find.TargetFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** The command line of {@code jfathom ps}. */
@Command(
    name = "jfathom ps",
    description =
        "Lists the running JVMs and .NET processes, with pid, user, version and program. The"
            + " version is ? for a process that you have no permission to read.",
    mixinStandardHelpOptions = true)
final class PsCommand implements Callable<Integer> {
  private static final List<String> HEADINGS = List.of("PID", "USER", "VERSION", "MAIN");
  private static final String GAP = "  ";

  @Override
  public Integer call() {
    Stdout.print(table(TargetFinder.listAll()));
    return ExitCode.OK;
  }

  private static String table(List<ListedProcess> jvms) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    for (ListedProcess jvm : jvms) {
      rows.add(
          List.of(
              Integer.toString(jvm.pid()),
              SafeText.of(jvm.user()),
              jvm.version().orElse("?"),
              SafeText.of(jvm.main())));
    }
    int[] widths = new int[HEADINGS.size() - 1];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        table.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length()).append(GAP);
      }
      table.append(row.getLast()).append('\n');
    }
    return table.toString();
  }
}
