package dev.jfathom.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.Jfathom;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is committed, cloned from a git URL and built by the real Maven. */
@Tag("slow")
class CloneTest {
  private static final String CONSUMER =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId>
        <artifactId>consumer</artifactId>
        <version>1</version>
        <dependencies>
          <dependency>
            <groupId>dev.jfathom</groupId>
            <artifactId>jfathom-api</artifactId>
            <version>%s</version>
          </dependency>
        </dependencies>
      </project>
      """
          .formatted(Jfathom.version());

  @TempDir static Path folder;
  private static Path clone;

  @BeforeAll
  static void cloneProject() {
    Machine.require(Files.exists(Project.ROOT.resolve(".git")), "a git checkout");
    clone = folder.resolve("jfathom");
    Command.of("git", "clone", "-q", "file://" + Project.ROOT, clone).run().succeeded();
  }

  /** JUnit would warn of each link that it deletes. */
  @AfterAll
  static void removeLinks() {
    Command.of("rm", "-rf", folder.resolve("repository")).run().succeeded();
  }

  @Test
  void theReadmesFirstCommandWorks() {
    Result result =
        Command.of(
                clone.resolve("jfathom"),
                "record",
                "-f",
                "profile.html",
                "--",
                Jdk.current().java(),
                "examples/Demo.java")
            .without("JFATHOM_JAR")
            .in(clone)
            .run();

    assertThat(result.succeeded().stderr()).contains("building", "Recorded Demo.java");
    assertThat(clone.resolve("profile.html")).content().contains("Demo");
  }

  @Test
  void anotherProjectCanDependOnTheInstalledLibrary() throws IOException {
    Path repository = repositoryWithoutJfathom();
    List<String> maven = List.of("mvn", "-q", "-B", "-Dmaven.repo.local=" + repository);
    Command.of(maven, "install", "-Dquick", "-Dmaven.test.skip", "-pl", "api", "-am")
        .in(clone)
        .run()
        .succeeded();
    Path installed = repository.resolve("dev/jfathom/jfathom-api").resolve(Jfathom.version());
    assertThat(installed)
        .isDirectoryContaining("glob:**-sources.jar")
        .isDirectoryContaining("glob:**-javadoc.jar");

    Path consumer = Files.createDirectory(folder.resolve("consumer"));
    Files.writeString(consumer.resolve("pom.xml"), CONSUMER);
    String resolve = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";
    Command.of(maven, resolve, "-Dmdep.outputFile=classpath").in(consumer).run().succeeded();
    Result walk =
        Command.of(
                List.of(Jdk.current().java(), "--enable-native-access=ALL-UNNAMED"),
                List.of("-cp", Files.readString(consumer.resolve("classpath"))),
                clone.resolve("examples/WalkSelf.java"))
            .run();
    assertThat(walk.succeeded().stdout()).contains("WalkSelf.main");
  }

  /** Links to the rest of the user's repository, into which nothing of the clone is installed. */
  private static Path repositoryWithoutJfathom() throws IOException {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("maven.repository")))) {
      for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    return repository;
  }
}
