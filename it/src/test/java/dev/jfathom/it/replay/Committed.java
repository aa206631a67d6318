package dev.jfathom.it.replay;

import dev.jfathom.it.harness.Project;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.replay.Replay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** The fixtures in the repository: a file for each JDK, and any that came with a bug report. */
final class Committed {
  /** For {@code @MethodSource}. */
  static final String FILES = "dev.jfathom.it.replay.Committed#files";

  static final String FIXTURES = "dev.jfathom.it.replay.Committed#fixtures";
  static final String COMPLETE = "dev.jfathom.it.replay.Committed#complete";
  static final List<Integer> RELEASES = List.of(8, 11, 17, 21, 22, 23, 24, 25);
  static final List<Integer> VIRTUAL_RELEASES = List.of(21, 25);

  private static final Path FOLDER = Project.ROOT.resolve("it/src/test/fixtures");
  private static final String SUFFIX = ".fixture";

  private Committed() {}

  static Path named(String name) {
    return FOLDER.resolve(name + SUFFIX);
  }

  static Path fileOf(int release) {
    return FOLDER.resolve("jdk" + release + SUFFIX);
  }

  /** The counterpart of one of x86-64's files. */
  static Path onAarch64(Path file) {
    return file.resolveSibling("aarch64-" + file.getFileName());
  }

  static Path virtualFileOf(int release) {
    return FOLDER.resolve("jdk" + release + "-virtual" + SUFFIX);
  }

  static List<Path> virtualFiles() {
    return files().stream().filter(file -> file.toString().endsWith("-virtual" + SUFFIX)).toList();
  }

  static Path expectedFor(Path file) {
    return file.resolveSibling(file.getFileName().toString().replace(SUFFIX, ".txt"));
  }

  static List<Path> files() {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(SUFFIX)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Those whose stack has no mark. */
  static Stream<Named<Fixture>> complete() {
    return fixtures()
        .filter(named -> {
          Fixture fixture = named.getPayload();
          return new Replay(fixture, true).walk(fixture.snapshot()).isComplete();
        });
  }

  static Stream<Named<Fixture>> fixtures() {
    return files().stream()
        .flatMap(file ->
            FixtureFile.read(file).stream()
                .map(fixture -> Named.of(file.getFileName() + " " + fixture, fixture)));
  }
}
