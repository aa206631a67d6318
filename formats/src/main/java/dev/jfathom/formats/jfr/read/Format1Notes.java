package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns the notes of format 1, which have only a text, into findings. This is the only code that
 * recognises a note by its words. They are the words in those files, so they must never change.
 */
final class Format1Notes {
  private static final String CUT_SHORT = "The recording was cut short by a failure in jfathom: ";
  private static final String ACCESS_LOST = "Samples are missing from the moment when there was ";
  private static final String APPROXIMATE_INLINING =
      "Inlined leaf frames and their lines are approximate";

  private Format1Notes() {}

  /** Takes a note and the events of its chunk. A note that no code acts on keeps its text. */
  static Finding toFinding(String note, List<Event> events) {
    if (note.startsWith(CUT_SHORT)) {
      return Finding.of(new Detail.CutShort(causeAfter(CUT_SHORT, note)));
    }
    if (note.startsWith(ACCESS_LOST)) {
      return Finding.of(new Detail.AccessLost(causeAfter(ACCESS_LOST, note)));
    }
    if (note.startsWith(APPROXIMATE_INLINING)) {
      return Finding.of(new Detail.ApproximateInlining(note));
    }
    for (Event event : events) {
      String notRecorded = "Could not record " + event.name() + ": ";
      if (note.startsWith(notRecorded)) {
        return new Finding(new Detail.NotRecorded(causeAfter(notRecorded, note)), event.name());
      }
      if (isAbout(event.name(), note)) {
        return Finding.text(note).about(event.name());
      }
    }
    return Finding.text(note);
  }

  private static boolean isAbout(String event, String note) {
    return Stream.of(
            "For " + event + ", ",
            "For " + event + ": ",
            "Not all of " + event + " was ",
            "To spare the target, " + event + " was ",
            event + " in the kernel ")
        .anyMatch(note::startsWith);
  }

  private static String causeAfter(String heading, String note) {
    return note.substring(heading.length(), note.length() - (note.endsWith(".") ? 1 : 0));
  }
}
