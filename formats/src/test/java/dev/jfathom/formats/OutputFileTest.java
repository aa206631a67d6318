package dev.jfathom.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
  private static final Profile PROFILE = new TestProfile().add(1, TestProfile.java("a")).build();
  private static final String CONTENT = "app/App.a 1\n";

  @TempDir Path folder;
  private Path file;
  private Path partial;

  @BeforeEach
  void nameFiles() {
    file = folder.resolve("out");
    partial = folder.resolve("out.partial");
  }

  @Test
  void replacesAFileOnlyWhenFinished() throws IOException {
    Files.writeString(file, "old");
    try (OutputFile output = OutputFile.open(file.toString())) {
      assertThat(partial).exists();
      assertThat(file).hasContent("old");
      assertThat(write(output)).isEqualTo(file).hasContent(CONTENT);
    }
    assertThat(partial).doesNotExist();
  }

  @Test
  void aFailedWriteKeepsTheOldFile() throws IOException {
    Files.writeString(file, "old");
    ProfileWriter failing =
        (_, _, out) -> {
          out.write('x');
          throw new IOException("No space left on device");
        };
    try (OutputFile output = OutputFile.open(file.toString())) {
      assertRefused(() -> output.write(PROFILE, ViewOptions.DEFAULT, failing), "No space left");
    }
    assertThat(file).hasContent("old");
    assertThat(partial).doesNotExist();
  }

  @Test
  void aFullDiskLeavesTheWholeChunksAndTheNextRecordingSparesThem() throws IOException {
    ProfileWriter jfr = OutputFormat.named("jfr");
    ProfileWriter failing =
        (_, _, out) -> {
          out.write(new byte[100]);
          throw new IOException("No space left on device");
        };
    long whole;
    try (OutputFile output = OutputFile.open(file.toString())) {
      output.append(PROFILE, ViewOptions.DEFAULT, jfr);
      whole = Files.size(partial);
      assertRefused(
          () -> output.write(PROFILE, ViewOptions.DEFAULT, failing),
          "was written is in " + partial);
    }
    assertThat(partial).hasSize(whole);

    try (OutputFile next = OutputFile.open(file.toString())) {
      assertThat(next.rescued()).contains(Path.of(partial + ".1"));
    }
    assertThat(Path.of(partial + ".1")).hasSize(whole);
  }

  @Test
  void aLaterPeriodReplacesNoFileWhenTheClockRepeats() {
    for (int period = 0; period < 2; period++) {
      try (OutputFile output = OutputFile.openLater(file + "%p-%t", PROFILE.info())) {
        write(output);
      }
    }
    assertThat(folder.toFile().list()).hasSize(2);
  }

  @Test
  void anAbandonedOutputLeavesNothing() {
    OutputFile.open(file.toString()).close();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFinishedProfileSurvivesAFailedRename() throws IOException {
    try (OutputFile output = OutputFile.open(file.toString())) {
      Files.createDirectory(file);
      assertRefused(() -> write(output), "the finished profile is in " + partial);
    }
    assertThat(partial).hasContent(CONTENT);
  }

  @Test
  void anInterruptedThreadStillWrites() {
    try (OutputFile output = OutputFile.open(file.toString())) {
      Thread.currentThread().interrupt();
      write(output);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(file).hasContent(CONTENT);
  }

  @Test
  void refusesBadPlacesAtOnce() throws IOException {
    assertRefused(() -> OutputFile.open(""), "empty");
    assertRefused(() -> OutputFile.open(folder.toString()), "is a folder");
    assertRefused(() -> OutputFile.open(file + "/"), "is a folder");
    assertRefused(() -> OutputFile.open(file + "/a\nb"), "a\\nb: its folder does not exist");
    assertRefused(() -> OutputFile.open(folder + "/%p/a"), "%p is expanded only");
    assertRefused(() -> OutputFile.open(file + "\0"), "not a valid file name");
    assertRefused(() -> OutputFile.open(file + "x".repeat(300)), "choose another place");
    assertThat(folder).isEmptyDirectory();
    Files.createDirectory(partial);
    assertRefused(() -> OutputFile.open(file.toString()), "out.partial is a folder");
  }

  @Test
  void doesNotFollowALinkAtThePartialName() throws IOException {
    Path precious = Files.writeString(folder.resolve("precious"), "keep");
    Files.createSymbolicLink(partial, precious);
    assertThat(write(file.toString())).hasContent(CONTENT);
    assertThat(precious).hasContent("keep");
  }

  @Test
  void takesOverALeftoverButNotARunningRecording() throws IOException {
    Files.writeString(partial, "what a killed recording left behind");
    try (OutputFile first = OutputFile.open(file.toString())) {
      assertRefused(() -> OutputFile.open(file.toString()), "already being recorded to");
      assertThat(write(first)).hasContent(CONTENT);
    }
  }

  @Test
  void expandsThePidOfTheProfileAndTheTime() throws IOException {
    Path written = write(folder + "/cpu-%p-%t.txt");
    assertThat(written.getFileName().toString()).matches("cpu-4242-\\d{8}-\\d{6}\\.txt");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(written);
    }
  }

  /** Through a link, so that a regression replaces the link and not the machine's device. */
  @Test
  void writesToADeviceDirectly() throws IOException {
    Files.createSymbolicLink(file, Path.of("/dev/null"));
    assertThat(write(file.toString())).isSymbolicLink();
    Files.delete(file);
  }

  @Test
  @Tag("external")
  void aFifoNeedsNoReaderUntilTheEnd() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", file.toString()).start().waitFor()).isZero();
    try (OutputFile output = OutputFile.open(file.toString())) {
      FutureTask<String> reader = new FutureTask<>(() -> Files.readString(file));
      Thread.ofPlatform().daemon().start(reader);
      write(output);
      assertThat(Files.isRegularFile(file)).isFalse();
      assertThat(reader.get()).isEqualTo(CONTENT);
    }
  }

  private static Path write(String name) {
    try (OutputFile output = OutputFile.open(name)) {
      return write(output);
    }
  }

  private static Path write(OutputFile output) {
    return output.write(PROFILE, ViewOptions.DEFAULT, OutputFormat.named("collapsed"));
  }

  private static void assertRefused(Callable<?> call, String cause) {
    assertThatExceptionOfType(SetupException.class)
        .isThrownBy(call::call)
        .withMessageContaining(cause)
        .withMessageNotContaining("\n");
  }
}
