package dev.jfathom.core.finding;

/**
 * Something that limits a profile or explains it. Users see it as a note.
 *
 * @param detail the kind of finding, with its figures and causes
 * @param event the name of the only event that it concerns; empty if it concerns all of them
 */
public record Finding(Detail detail, String event) {
  /** A finding that concerns the whole recording. */
  public static Finding of(Detail detail) {
    return new Finding(detail, "");
  }

  /** A finding that has no kind of its own; see {@link Detail.Text}. */
  public static Finding text(String sentence) {
    return of(new Detail.Text(sentence));
  }

  /** The same finding for one event. It is dropped when that event is left out of a profile. */
  public Finding about(String eventName) {
    return new Finding(detail, eventName);
  }

  public boolean is(Class<? extends Detail> kind) {
    return kind.isInstance(detail);
  }
}
