package dev.jfathom.formats.jfr.read;

import static dev.jfathom.formats.TestProfile.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Extent.End;
import dev.jfathom.core.profile.Extent.Start;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.collapsed.CollapsedWriter;
import dev.jfathom.formats.jfr.Stored;
import dev.jfathom.formats.text.FindingWords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that were joined with {@code cat}. Each recording has 1 s of samples in 5 s. */
class JoinedFilesTest {
  @TempDir Path folder;

  @Test
  void runsAreCountedAndTheGapBetweenThemIsNot() throws IOException {
    Profile joined = read(run(work().note("Late."), 3600), run(work().note("Early."), 0));

    for (Profile profile : new Profile[] {joined, read(Stored.bytes(joined))}) {
      RecordingInfo info = profile.info();
      assertThat(info.recordings()).isEqualTo(2);
      assertThat(info.recordedTime()).hasSeconds(10);
      assertThat(info.extent().start()).isEqualTo(Start.LAUNCH);
      assertThat(FindingWords.notes(info)).containsExactly("Early.", "Late.");
      assertThat(Quality.of(profile).cpuShare()).hasValue(1);
    }
  }

  @Test
  void periodsOfOneRecordingAreOneRun() throws IOException {
    byte[] first = stored(work(), 0, Start.LAUNCH, End.STOP);
    byte[] third = stored(work(), 10, Start.CONTINUED, End.EXIT);

    RecordingInfo all = read(first, stored(work(), 5, Start.CONTINUED, End.STOP), third).info();
    assertThat(all.extent()).isEqualTo(new Extent(Start.LAUNCH, End.EXIT));
    RecordingInfo withGap = read(first, third).info();
    assertThat(withGap.recordings()).isEqualTo(1);
    assertThat(withGap.recordedTime()).hasSeconds(10);
  }

  @Test
  void samplesAreComparedOnlyWithTheirOwnCpuTime() throws IOException {
    byte[] noCpuTime = run(work().add(1400, java("b")).cpuMillis(0), 60);
    byte[] noCpuEvent = run(new TestProfile().event(TestProfile.WALL).add(1, java("a")), 60);

    assertThat(Quality.of(read(run(work(), 0), noCpuTime)).cpuShare()).isEmpty();
    assertThat(Quality.of(read(run(work(), 0), noCpuEvent)).cpuShare()).hasValue(1);
  }

  @Test
  void noIntervalIsClaimedForSamplesOfSeveral() throws IOException {
    TestProfile finer = new TestProfile().event(TestProfile.CPU.withInterval(1_000_000));
    Profile joined = read(run(work(), 0), run(finer.add(1000, java("b")), 60));

    assertThat(joined.event().interval()).isZero();
    assertThat(Quality.of(joined).weight()).isEqualTo(2_000_000_000);
  }

  /** Each of these files has the same keys and the same bytes in its stack trace. */
  @Test
  void keysThatMeanOtherMethodsInAnotherRunAreReadAgain() throws IOException {
    Profile joined =
        read(
            run(new TestProfile().add(1, java("a")), 0),
            run(new TestProfile().add(2, java("b")), 60),
            run(new TestProfile().add(4, java("b")), 120),
            run(new TestProfile().add(8, java("a")), 180));

    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new CollapsedWriter().write(joined, ViewOptions.DEFAULT, out);
    assertThat(out.toString(UTF_8)).isEqualTo("app/App.a 9\napp/App.b 6\n");
  }

  @Test
  void aRepeatedChunkCountsOnce() throws IOException {
    assertThat(Quality.of(read(run(work(), 0), run(work(), 0))).samples()).isEqualTo(100);
  }

  @Test
  void aFileThatWasCutShortDoesNotHideTheNext() throws IOException {
    byte[] whole = run(work(), 0);
    for (int length : new int[] {30, 500, whole.length - 1}) {
      Profile joined = read(Arrays.copyOf(whole, length), run(work(), 60), run(work(), 120));

      assertThat(Quality.of(joined).samples()).isEqualTo(200);
      assertThat(FindingWords.notes(joined.info()))
          .singleElement()
          .asString()
          .startsWith(length + " bytes");
    }
  }

  @Test
  void anInterruptedRecordingIsToldAlsoBeforeAWholeOne() throws IOException {
    byte[] killed = stored(work(), 0, Start.ATTACH, End.UNFINISHED);

    assertThat(FindingWords.notes(read(killed, run(work(), 60)).info()))
        .singleElement()
        .asString()
        .contains("interrupted");
    assertThat(
            FindingWords.notes(read(killed, stored(work(), 5, Start.CONTINUED, End.STOP)).info()))
        .isEmpty();
  }

  private static TestProfile work() {
    return new TestProfile().add(100, java("a"));
  }

  private static byte[] run(TestProfile content, int second) throws IOException {
    return stored(content, second, Start.LAUNCH, End.EXIT);
  }

  private static byte[] stored(TestProfile content, int second, Start start, End end)
      throws IOException {
    Profile profile = content.build();
    RecordingInfo info =
        profile.info().withSpan(Instant.ofEpochSecond(second), Duration.ofSeconds(5));
    return Stored.bytes(profile.withInfo(info.withExtent(new Extent(start, end))));
  }

  private Profile read(byte[]... files) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    Arrays.stream(files).forEach(joined::writeBytes);
    return ProfileReader.read(Stored.file(folder, joined.toByteArray()), Selection.ALL, _ -> {});
  }
}
