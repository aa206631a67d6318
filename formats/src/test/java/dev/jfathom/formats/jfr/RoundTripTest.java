package dev.jfathom.formats.jfr;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static dev.jfathom.formats.jfr.Stored.slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.text.FindingWords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoundTripTest {
  private static final Path FIXTURES = Path.of("src/test/resources/jfr");

  @TempDir Path folder;

  @Test
  void everythingComesBack() throws IOException {
    assertComesBack(Awkward.profile());
    assertComesBack(TestProfile.everyEvent().build());
    assertComesBack(new TestProfile().build());
    assertComesBack(new TestProfile().onlyStacks().add(3, java("a")).build());
  }

  @Test
  void severalProcessesComeBack() throws IOException {
    assertComesBack(TestProfile.threeProcesses().build());
  }

  /** Never change this file. A later format version gets a file of its own. */
  @Test
  void aFileOfVersion1Opens() throws IOException {
    assertThat(Listing.of(ProfileReader.read(FIXTURES.resolve("version-1.jfr"))))
        .isEqualTo(Files.readAllLines(FIXTURES.resolve("version-1.txt")));
  }

  @Test
  void theDeepestStackComesBack() throws IOException {
    Frame[] stack = new Frame[Walker.MAX_DEPTH];
    Arrays.setAll(stack, level -> java(FrameKind.COMPILED, "recurse", level % 7));
    assertComesBack(new TestProfile().add(1, stack).build());
  }

  @Test
  void aLargeProfileIsSplitIntoChunksEvenWithinARow() throws IOException {
    Profile large = new TestProfile().lost(4).add(1_700_000, java("a")).add(2, java("b")).build();
    ByteBuffer file = ByteBuffer.wrap(Stored.bytes(large));

    assertThat(ChunkHeader.read(file.position(Long.BYTES)).size()).isLessThan(file.capacity());
    assertComesBack(large);
  }

  @Test
  void tooManySamplesAreRefusedBeforeAnyIsWritten() {
    assertThatThrownBy(() -> Stored.bytes(new TestProfile().add(100_000_001, java("a")).build()))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("limit of 100000000");
  }

  @Test
  void slicesJoinInAnyOrderAndASampleKeepsTheNameOfItsThread() throws IOException {
    Profile early = slice(0, "java", new TestProfile().lost(1).add(2, java("a")).note("So far."));
    Profile late = slice(1, "main", new TestProfile().lost(2).add(3, java("b")).note("In all."));
    Profile renaming = slice(2, "renamed", new TestProfile().note("In all."));

    Profile joined = ProfileReader.read(Stored.file(folder, late, renaming, early));

    assertThat(collapsed(joined)).containsExactly("app/App.a 2", "app/App.b 3");
    assertThat(List.of(0, 1))
        .extracting(row -> joined.threads().get(joined.samples().thread(row)).name())
        .containsExactly("java", "main");
    assertThat(joined.samples().timeNanos(1)).isEqualTo(Stored.SLICE.toNanos());
    assertThat(joined.info().start()).isEqualTo(early.info().start());
    assertThat(joined.info().end()).isEqualTo(renaming.info().end());
    assertThat(joined.info().lostSamples()).isEqualTo(3);
    assertThat(joined.info().targetCpuTime()).hasSeconds(3);
    assertThat(FindingWords.notes(joined.info())).containsExactly("In all.");
  }

  @Test
  void aTimeRangeKeepsItsSamplesAndItsLosses() throws IOException {
    Path file =
        Stored.file(
            folder,
            slice(0, "main", new TestProfile().lost(1).add(2, java("a"))),
            slice(1, "main", new TestProfile().add(3, java("b")).add(4, java("c"))),
            slice(2, "main", new TestProfile().lost(1).add(5, java("d"))));

    Profile part = read(file, "", 5_001, 10_000);

    assertThat(collapsed(part)).containsExactly("app/App.c 4");
    assertThat(part.samples().timeNanos(0)).isEqualTo(9_000_000);
    assertThat(part.info().duration()).hasMillis(4_999);
    assertThat(part.info().lostSamples()).isZero();
    assertThat(Quality.of(part).cpuShare()).isEmpty();
    assertThatThrownBy(() -> read(file, "", 15_000, 16_000)).hasMessageContaining("after 15000ms");
    assertThatThrownBy(() -> read(file, "lock", 0, 1)).hasMessageEndingWith("use -e cpu");
  }

  @Test
  void aTimeRangeCutsARunOfWallClockSamples() throws IOException {
    TestProfile run = new TestProfile().add(1, java("a")).event(TestProfile.WALL);
    Path file = Stored.file(folder, run.add(40, java("wait")).build());

    Profile part = read(file, "wall", 1_000, 1_500);

    assertThat(collapsed(part)).containsExactly("app/App.wait 10");
    assertThat(part.samples().weight(0)).isEqualTo(Duration.ofMillis(500).toNanos());
  }

  @Test
  void aTimeRangeCutsAWaitForALock() throws IOException {
    TestProfile wait = new TestProfile().event(TestProfile.LOCK.withInterval(50_000_000));
    Path file = Stored.file(folder, wait.add(40, java("enter")).build());

    assertThat(collapsed(read(file, "lock", 1_000, 1_500))).containsExactly("app/App.enter 10");
  }

  @Test
  void oneEventKeepsNoNoteOfAnother() throws IOException {
    String ofLock = "No JVM was found.";
    TestProfile profile =
        TestProfile.everyEvent()
            .finding(new Finding(new Detail.SlowPolling(1), "wall"))
            .note("Of all.")
            .finding(Finding.text(ofLock).about("lock"));
    Path file = Stored.file(folder, profile.build());

    assertThat(FindingWords.notes(read(file, "lock", 0, 9000).info()))
        .containsExactly("Of all.", ofLock);
    assertThat(FindingWords.notes(read(file, "cpu", 0, 9000).info())).containsExactly("Of all.");
  }

  @Test
  void filtersApplyAndNamesDoNot() throws IOException {
    TestProfile profile =
        new TestProfile()
            .add(1, java("a"), java(FrameKind.INLINED, "b", 0))
            .add(2, java("secret"))
            .thread("other")
            .add(4, java("a"));
    var options =
        options()
            .threads(true)
            .simpleNames(true)
            .physical(true)
            .exclude(List.of("*secret", "[other*"));

    Profile stored = ProfileReader.read(Stored.file(folder, profile.bytes("jfr", options)));

    assertThat(collapsed(stored)).containsExactly("app/App.a 1");
    assertThat(FindingWords.notes(stored.info())).singleElement().asString().contains("Filters");
  }

  private void assertComesBack(Profile profile) throws IOException {
    assertThat(Listing.of(ProfileReader.read(Stored.file(folder, profile))))
        .isEqualTo(Listing.of(profile));
  }

  private static Profile read(Path file, String event, long fromMillis, long toMillis) {
    var selection =
        new Selection(event, Duration.ofMillis(fromMillis), Duration.ofMillis(toMillis));
    return ProfileReader.read(file, selection, _ -> {});
  }

  private static List<String> collapsed(Profile profile) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named("collapsed").write(profile, ViewOptions.DEFAULT, out);
    return out.toString(UTF_8).lines().toList();
  }
}
