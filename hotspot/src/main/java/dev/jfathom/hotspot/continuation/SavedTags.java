package dev.jfathom.hotspot.continuation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.jfathom.core.walk.SavedData;
import org.jspecify.annotations.Nullable;

/** The records that {@link ContinuationSaver} adds to a snapshot. */
public final class SavedTags {
  /**
   * The frames of one stack chunk, innermost chunk first. It starts {@link #LINK_WORDS} below the
   * top frame's sp.
   */
  public static final int CHUNK = 1;

  /** An empty record, which says that all chunks were saved. */
  public static final int END_OF_CHUNKS = 2;

  /** A frame's fp and pc are in the two words below its sp. */
  public static final int LINK_WORDS = 2;

  static final int LATIN_NAME = 3;
  static final int WIDE_NAME = 4;

  private SavedTags() {}

  /** The virtual thread's name; null if it has none, or it was not saved. */
  public static @Nullable String threadName(SavedData saved) {
    int latin = saved.first(LATIN_NAME);
    int record = latin != SavedData.NONE ? latin : saved.first(WIDE_NAME);
    return record == SavedData.NONE || saved.length(record) == 0
        ? null
        : new String(
            saved.bytes(), record, saved.length(record), record == latin ? ISO_8859_1 : UTF_16LE);
  }
}
