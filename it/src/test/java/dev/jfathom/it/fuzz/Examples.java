package dev.jfathom.it.fuzz;

import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The inputs that are kept in the repository. */
final class Examples {
  static final Path FOLDER = Project.ROOT.resolve("it/src/test/fuzz");

  private Examples() {}

  /** In order of name; none if there is no such folder. */
  static List<byte[]> in(String name) throws IOException {
    List<byte[]> contents = new ArrayList<>();
    if (Files.exists(FOLDER.resolve(name))) {
      try (Stream<Path> files = Files.list(FOLDER.resolve(name))) {
        for (Path file : files.sorted().toList()) {
          contents.add(Files.readAllBytes(file));
        }
      }
    }
    return contents;
  }
}
