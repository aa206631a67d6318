package dev.jfathom.it.confined;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Jars;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class TroubleshootingTest {
  private static final Pattern QUOTED = Pattern.compile("`([^`]+?)( \\.\\.\\.)?`");

  @Test
  void thePageQuotesOnlyMessagesThatExist() throws IOException {
    String page = Files.readString(Project.ROOT.resolve("docs/reference/messages.md"));
    List<String> quoted =
        page.substring(
                page.indexOf("## It does not start"), page.indexOf("## Symbols and debug files"))
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(row -> QUOTED.matcher(row.substring(0, row.indexOf(" | "))).results())
            .map(match -> match.group(1))
            .toList();
    String texts =
        Jars.stringsOfProduct().values().stream().flatMap(List::stream).collect(joining("\n"));

    assertThat(quoted).hasSizeGreaterThan(40);
    assertThat(quoted).filteredOn(message -> !texts.contains(message)).isEmpty();
  }
}
