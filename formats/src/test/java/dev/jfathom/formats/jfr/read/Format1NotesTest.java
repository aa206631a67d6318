package dev.jfathom.formats.jfr.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.text.FindingWords;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Format1NotesTest {
  private static final List<Event> EVENTS =
      List.of(
          new Event(Event.Kind.WALL, "wall", 1),
          new Event(Event.Kind.ALLOC, "alloc", 1),
          new Event(Event.Kind.COUNTER, "page-faults", 1));

  @Test
  void notesThatCodeActsOnGetTheirKind() {
    assertThat(read("The recording was cut short by a failure in jfathom: Error, at A.b."))
        .isEqualTo(Finding.of(new Detail.CutShort("Error, at A.b")));
    assertThat(read("Samples are missing from the moment when there was no permission."))
        .isEqualTo(Finding.of(new Detail.AccessLost("no permission")));
    assertThat(read("Could not record alloc: no JVM."))
        .isEqualTo(new Finding(new Detail.NotRecorded("no JVM"), "alloc"));
    assertThat(read("Could not record alloc: "))
        .isEqualTo(new Finding(new Detail.NotRecorded(""), "alloc"));
  }

  /** The released version recorded the file with {@code -e cpu,wall,malloc}. */
  @Test
  void aReleasedFileShowsItsNotesAndDropsThoseOfOtherEvents() {
    Path file = Path.of("src/test/resources/jfr/version-1-notes.jfr");
    Selection onlyCpu = new Selection("cpu", Selection.ALL.from(), Selection.ALL.to());

    assertThat(FindingWords.notes(ProfileReader.read(file).info()))
        .satisfiesExactly(
            note -> assertThat(note).startsWith("For wall, ").endsWith("hold took 1.79 ms."),
            note -> assertThat(note).startsWith("Inlined leaf").endsWith("while recording."));
    assertThat(ProfileReader.read(file, onlyCpu, _ -> {}).info().findings())
        .singleElement()
        .matches(finding -> finding.is(Detail.ApproximateInlining.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wall        | For wall, threads that ran briefly or waited for a CPU were held.
          alloc       | For alloc: Only the 2 busiest threads were sampled at a time.
          alloc       | Not all of alloc was recorded: no permission.
          alloc       | To spare the target, alloc was watched for 5.0% of the time.
          page-faults | page-faults in the kernel were not counted.
          ''          | For lock, threads were looked at only every 12.0 ms.
          ''          | There were several JVMs.
          """)
  void otherNotesKeepTheirTextAndGetTheirEvent(String event, String note) {
    assertThat(read(note)).isEqualTo(Finding.text(note).about(event));
  }

  private static Finding read(String note) {
    return Format1Notes.toFinding(note, EVENTS);
  }
}
