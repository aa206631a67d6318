package dev.jfathom.it.confined;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class TroubleshootingTest {
  private static final Pattern QUOTED = Pattern.compile("`([^`]+?)( \\.\\.\\.)?`");

  @Test
  void thePageQuotesOnlyMessagesThatExist() throws IOException {
    String page = Files.readString(Project.ROOT.resolve("docs/troubleshooting.md"));
    List<String> quoted =
        page.substring(page.indexOf("## It does not start"), page.indexOf("## Containers"))
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(row -> QUOTED.matcher(row.substring(0, row.indexOf(" | "))).results())
            .map(match -> match.group(1))
            .toList();
    String texts = textsOfProduct();

    assertThat(quoted).hasSizeGreaterThan(40);
    assertThat(quoted).filteredOn(message -> !texts.contains(message)).isEmpty();
  }

  private static String textsOfProduct() throws IOException {
    List<String> texts = new ArrayList<>();
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("dev/jfathom/.*\\.class")) {
          byte[] bytes = jar.getInputStream(entry).readAllBytes();
          for (PoolEntry constant : ClassFile.of().parse(bytes).constantPool()) {
            if (constant instanceof StringEntry text) {
              texts.add(text.stringValue());
            }
          }
        }
      }
    }
    return String.join("\n", texts);
  }
}
