package dev.jfathom.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's links lead to files and headings that exist. */
class DocumentationTest {
  private static final Pattern FENCED = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  @Test
  void everyLinkResolves() throws IOException {
    List<Path> pages = new ArrayList<>(pagesIn(Project.ROOT, 1));
    pages.addAll(pagesIn(Project.ROOT.resolve("docs"), Integer.MAX_VALUE));
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      brokenLinks(page).forEach(link -> broken.add(Project.ROOT.relativize(page) + ": " + link));
    }

    assertThat(pages)
        .contains(
            Project.ROOT.resolve("README.md"), Project.ROOT.resolve("docs/reference/commands.md"));
    assertThat(broken).isEmpty();
  }

  @Test
  void aMissingFileOrHeadingIsNoticed(@TempDir Path folder) throws IOException {
    String text = "# The `top` view\n[a](#the-top-view) [b](page.md#gone) [c](gone.md)";

    assertThat(brokenLinks(Files.writeString(folder.resolve("page.md"), text)))
        .containsExactly("page.md#gone", "gone.md");
  }

  private static List<Path> pagesIn(Path folder, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : find(RELATIVE_LINK, page)) {
      String[] fileAndAnchor = link.split("#", 2);
      Path file = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);
      if (!Files.exists(file)
          || (fileAndAnchor.length > 1 && !anchors(file).contains(fileAndAnchor[1]))) {
        broken.add(link);
      }
    }
    return broken;
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Path page) throws IOException {
    return find(HEADING, page).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> find(Pattern pattern, Path page) throws IOException {
    String prose = FENCED.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }
}
