package dev.jfathom.it.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line, with outputs that are written while it records. */
class LongRecordingTest {
  private static Running target;

  @TempDir Path folder;

  @BeforeAll
  static void startTarget() {
    target = Workload.start(Jdk.current(), List.of(), "Split", 600);
  }

  @AfterAll
  static void killTarget() {
    target.close();
  }

  @Test
  @Tag("slow")
  void aLoopLeavesNoGapAndSumsUpAllPeriods() {
    Result result;
    try (Running jfathom = record("--loop", "1", "-f", "p-%t.jfr", "-f", "p-%t.collapsed")) {
      jfathom.await("two periods", () -> files(".collapsed").size() >= 2);
      jfathom.signal("TERM");
      result = jfathom.finish().succeeded();
    }

    List<Profile> periods = files(".jfr").stream().map(ProfileReader::read).toList();
    List<Path> texts = files(".collapsed");
    assertThat(periods).hasSizeGreaterThan(2).hasSameSizeAs(texts);
    long samples = 0;
    for (int index = 0; index < periods.size(); index++) {
      Quality quality = Quality.of(periods.get(index));
      assertThat(Collapsed.read(texts.get(index)).total())
          .isEqualTo(quality.samples() + quality.unsampled());
      if (index > 0) {
        assertThat(periods.get(index).info().start())
            .isEqualTo(periods.get(index - 1).info().end());
      }
      samples += quality.samples();
    }
    assertThat(samples).isPositive();
    assertThat(result.stderr()).contains(String.format(Locale.ROOT, "Samples  %,d (", samples));
    assertThat(files(".partial")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {".jfr", ".html"})
  void aKilledRecordingLeavesItsChunksWhereConvertFindsThem(String extension) throws IOException {
    String name = "p-" + target.pid() + extension;
    try (Running jfathom = record("-f", "p-%p" + extension)) {
      // The file takes the target's pid once it has a chunk.
      jfathom.await("a chunk", () -> Files.exists(folder.resolve(name + ".partial")));
    }

    assertThat(Command.jfathom("convert", name).in(folder).run().refusal(1))
        .contains("so far are in " + name + ".partial");
    Result result =
        Command.jfathom("convert", name + ".partial", "-o", "collapsed", "-I", "*Sixty.run")
            .in(folder)
            .run()
            .succeeded();
    assertThat(Collapsed.parse(result.stdout()).shareUnder("Split$Sixty.run")).isEqualTo(1);
    assertThat(result.stderr()).startsWith("Recorded Split (pid " + target.pid());
    Files.move(folder.resolve(name + ".partial"), folder.resolve("renamed.jfr"));
    assertThat(Command.jfathom("convert", "renamed.jfr").in(folder).run().succeeded().stderr())
        .contains("The recording was interrupted");
  }

  @Test
  void convertReadsGzippedJfrFromAPipe() {
    Path stored = Project.ROOT.resolve("formats/src/test/resources/jfr/version-1.jfr");
    List<String> piped = List.of("sh", "-c", "gzip -c \"$0\" | \"$@\"", stored.toString());

    assertThat(
            Command.jfathomBehind(piped, "convert", "-", "-o", "collapsed")
                .run()
                .succeeded()
                .stdout())
        .isNotEmpty()
        .isEqualTo(Command.jfathom("convert", stored, "-o", "collapsed").run().stdout());
  }

  @Test
  void convertKeepsNamesAsTextInAnyLocale() {
    Result result =
        Command.jfathom("convert", "-", "-f", "p.jfr", "-f", "/dev/stdout")
            .with("LC_ALL", "C")
            .in(folder)
            .run("main;😀 \u001b[2J 3\r\n")
            .succeeded();

    assertThat(result.stdout()).contains("😀 \\u001b[2J").doesNotContain("\u001b");
    assertThat(files(".jfr")).hasSize(1);
  }

  private Running record(String... options) {
    return Command.jfathom(List.of(options), target.pid()).in(folder).start();
  }

  private List<Path> files(String extension) {
    return Stream.of(folder.toFile().listFiles((_, name) -> name.endsWith(extension)))
        .map(File::toPath)
        .sorted()
        .toList();
  }
}
