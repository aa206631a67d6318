package dev.jfathom.formats.jfr.write;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.FilteredProfile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.jfr.Channel;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes all of a profile as complete chunks, so that the slices of a recording can follow each
 * other in one file. Use one writer for all slices of a file. Filters are applied, but naming
 * options are not: those apply when the file is read.
 */
public final class JfrWriter implements ProfileWriter {
  /** The most events that are written, which take about 2 GB. */
  private static final long MAX_EVENTS = 100_000_000;

  /** Events are written in batches of this size, so that a large row can be split across chunks. */
  private static final int EVENTS_AT_ONCE = 100_000;

  private final Keys keys = new Keys();

  @Override
  public void write(Profile whole, ViewOptions options, OutputStream out) throws IOException {
    Profile profile = FilteredProfile.of(whole, options);
    List<Channel> channels = Channel.of(profile.series().stream().map(Series::event).toList());
    List<RowWriter> writers =
        IntStream.range(0, channels.size())
            .mapToObj(index -> new RowWriter(profile, index, channels.get(index)))
            .toList();
    requireFewEnough(writers);

    ChunkWriter chunk = new ChunkWriter(profile, channels, keys, /* first= */ true);
    for (RowWriter writer : writers) {
      for (int row = 0; row < writer.rows(); row++) {
        for (int from = 0; from < writer.events(row); from += EVENTS_AT_ONCE) {
          if (chunk.isFull()) {
            chunk.writeTo(out, /* last= */ false);
            chunk = new ChunkWriter(profile, channels, keys, /* first= */ false);
          }
          writer.write(chunk, row, from, Math.min(writer.events(row), from + EVENTS_AT_ONCE));
        }
      }
    }
    chunk.writeTo(out, /* last= */ true);
    out.flush();
  }

  private static void requireFewEnough(List<RowWriter> writers) {
    long events = 0;
    for (RowWriter writer : writers) {
      events += IntStream.range(0, writer.rows()).mapToLong(writer::events).sum();
    }
    if (events > MAX_EVENTS) {
      throw new SetupException(
          "JFR needs one event for each sample, and %d are more than the limit of %d;"
                  .formatted(events, MAX_EVENTS)
              + " choose another format");
    }
  }
}
