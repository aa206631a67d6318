package dev.jfathom.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.Jfathom;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts, in a small copy of the tree whose "mvn" hands out the jar under test. */
class LauncherTest {
  private static final String VERSION = "jfathom " + Jfathom.version() + "\n";

  @TempDir Path folder;
  private Path tree;
  private Path source;

  @BeforeEach
  void copyTree() throws IOException {
    tree = Files.createDirectory(folder.resolve("a tree"));
    Command.of(
            "cp", "-R", "--parents", "jfathom", "scripts", ".mvn", "pom.xml", "cli/pom.xml", tree)
        .in(Project.ROOT)
        .run()
        .succeeded();
    source = Files.createDirectories(tree.resolve("cli/src/main/java")).resolve("A.java");
    Files.writeString(source, "class A {}");
    Files.createFile(folder.resolve("builds"));
    script(tree.resolve("scripts/train"), "");
    fakeMaven("");
  }

  @Test
  void worksFromAnotherFolderThroughSymlinks() throws IOException {
    Files.createSymbolicLink(folder.resolve("relative"), Path.of("a tree/jfathom"));
    Path link = Files.createSymbolicLink(folder.resolve("bin/jfathom"), Path.of("../relative"));

    Result result = command(link, "--version").in(Path.of("/")).run().succeeded();

    assertThat(result.stdout()).isEqualTo(VERSION);
  }

  @Test
  void passesOverAnOlderDefaultJava() {
    Path old = Jdk.of(17).home();

    Result result = jfathom("--version").with("JAVA_HOME", old).run().succeeded();

    assertThat(result.stdout()).isEqualTo(VERSION);
  }

  @Test
  void refusesAnOlderJdkThatIsAskedForByName() {
    Result result = jfathom("--version").with("JFATHOM_JAVA_HOME", Jdk.of(17).home()).run();

    assertThat(result.refusal(1)).contains("JFATHOM_JAVA_HOME", "JDK 25 or later");
  }

  @Test
  void saysHowToGetAJdkWhenNoneIsRecentEnough() throws IOException {
    needJdk99();

    Result result = jfathom("--version").run();

    assertThat(result.refusal(1)).contains("needs a JDK 99", "scripts/get-jdks 99");
    assertThat(builds()).isZero();
  }

  @Test
  void findsAJdkInTheCache() throws IOException {
    needJdk99();
    Path home = Files.createDirectories(folder.resolve("jfathom/jdks/99/lib/jvm"));
    script(home.resolve("bin/javac"), "");
    script(home.resolve("bin/java"), "echo JDK 99");
    Files.writeString(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"99-ea\"\n");

    Result result = jfathom("--version").with("XDG_CACHE_HOME", folder).run().succeeded();

    assertThat(result.stdout()).isEqualTo("JDK 99\n");
  }

  @Test
  void rebuildsOnlyWhenASourceIsEditedAddedOrDeleted() throws IOException {
    script(folder.resolve("bin/mvn"), fakeBuild(Path.of("/dev/null")));
    Path first = build();
    Files.setLastModifiedTime(source, FileTime.from(Instant.EPOCH));
    Files.writeString(Files.createDirectories(tree.resolve("cli/src/test")).resolve("T.java"), "");
    assertThat(build()).isEqualTo(first);
    assertThat(builds()).isEqualTo(1);

    Files.writeString(source, "class B {}");
    Path edited = build();
    Files.writeString(source.resolveSibling("C.java"), "class C {}");
    Path added = build();
    Files.delete(source);
    Path deleted = build();

    assertThat(builds()).isEqualTo(4);
    assertThat(List.of(first, edited, added, deleted))
        .as("a running jfathom keeps its jar")
        .doesNotHaveDuplicates()
        .allMatch(Files::exists);
  }

  @Test
  void buildLeavesStdinAndStdoutToTheCommand() throws IOException {
    fakeMaven("cat; echo noise");

    Result result = jfathom("--", "cat").run("typed ahead\n").succeeded();

    assertThat(result.stdout()).isEqualTo("typed ahead\n");
    assertThat(result.stderr()).startsWith("jfathom: building").doesNotContain("noise");
  }

  @Test
  void twoAtOnceShareOneBuild() throws IOException {
    Path gate = folder.resolve("gate");
    fakeMaven("until [ -e '" + gate + "' ]; do sleep 0.01; done");
    try (Running first = jfathom("--version").start()) {
      first.awaitStderr("building");
      try (Running second = jfathom("--version").start()) {
        second.await("the wait for the lock", () -> runs(second, "flock"));
        Files.createFile(gate);

        assertThat(first.finish().stdout()).isEqualTo(VERSION);
        assertThat(second.finish().stdout()).isEqualTo(VERSION);
      }
    }
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void failedBuildIsShownAndTriedAgain() throws IOException {
    fakeMaven("echo '[ERROR] no such symbol'; exit 1");
    Result failed = jfathom("--version").run();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.stdout()).isEmpty();
    assertThat(failed.stderr()).contains("no such symbol", "the build failed");

    fakeMaven("");
    assertThat(jfathom("--version").run().stdout()).isEqualTo(VERSION);
  }

  private void needJdk99() throws IOException {
    Path script = tree.resolve("scripts/find-jdk");
    Files.writeString(script, Files.readString(script).replace("NEEDED=25", "NEEDED=99"));
  }

  private void fakeMaven(String first) throws IOException {
    script(folder.resolve("bin/mvn"), first + "\n" + fakeBuild(Project.JAR));
  }

  private String fakeBuild(Path jar) {
    return """
    echo built >>'%s/builds'
    mkdir -p cli/target/quick && cp '%s' cli/target/quick/jfathom.jar
    """
        .formatted(folder, jar);
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private int builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  private Path build() {
    Command build = command(tree.resolve("scripts/build"), Jdk.current().home());
    return Path.of(build.run().succeeded().stdout().strip());
  }

  private Command jfathom(Object... arguments) {
    return command(tree.resolve("jfathom"), List.of(arguments));
  }

  private Command command(Object... words) {
    return Command.of(words)
        .without("JFATHOM_JAR")
        .without("JFATHOM_JAVA_HOME")
        .with("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
  }

  private static boolean runs(Running process, String program) {
    return process
        .handle()
        .descendants()
        .anyMatch(child -> child.info().command().orElse("").endsWith("/" + program));
  }
}
