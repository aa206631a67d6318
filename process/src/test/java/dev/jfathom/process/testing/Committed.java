package dev.jfathom.process.testing;

import static java.util.Objects.requireNonNull;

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
public final class Committed {
  /** For {@code @MethodSource}. */
  public static final String FILES = "dev.jfathom.process.testing.Committed#files";

  public static final String FIXTURES = "dev.jfathom.process.testing.Committed#fixtures";
  public static final String COMPLETE = "dev.jfathom.process.testing.Committed#complete";
  public static final List<Integer> RELEASES = List.of(8, 11, 17, 21, 22, 23, 24, 25);
  public static final List<Integer> VIRTUAL_RELEASES = List.of(21, 25);
  public static final List<Integer> AARCH64_RELEASES = List.of(17, 25);

  private static final Path FOLDER =
      Path.of(requireNonNull(System.getProperty("project.root"), "project.root is set by pom.xml"))
          .resolve("process/src/test/fixtures");
  private static final String SUFFIX = ".fixture";

  public static final Path I386_FILE = named("i386-jdk17");
  public static final Path ARM32_JVM_FILE = named("arm32-jdk17");
  public static final Path ARM32_NATIVE_FILE = named("arm32-native");

  private Committed() {}

  public static Path named(String name) {
    return FOLDER.resolve(name + SUFFIX);
  }

  public static Path fileOf(int release) {
    return FOLDER.resolve("jdk" + release + SUFFIX);
  }

  /** The counterpart of one of x86-64's files. */
  public static Path onAarch64(Path file) {
    return file.resolveSibling("aarch64-" + file.getFileName());
  }

  public static Path virtualFileOf(int release) {
    return FOLDER.resolve("jdk" + release + "-virtual" + SUFFIX);
  }

  public static List<Path> virtualFiles() {
    return files().stream().filter(file -> file.toString().endsWith("-virtual" + SUFFIX)).toList();
  }

  public static Path expectedFor(Path file) {
    return file.resolveSibling(file.getFileName().toString().replace(SUFFIX, ".txt"));
  }

  public static List<Path> files() {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(SUFFIX)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Those whose stack has no mark. */
  public static Stream<Named<Fixture>> complete() {
    return fixtures()
        .filter(named -> {
          Fixture fixture = named.getPayload();
          return new Replay(fixture, true).walk(fixture.snapshot()).isComplete();
        });
  }

  public static Stream<Named<Fixture>> fixtures() {
    return files().stream()
        .flatMap(file ->
            FixtureFile.read(file).stream()
                .map(fixture -> Named.of(file.getFileName() + " " + fixture, fixture)));
  }
}
