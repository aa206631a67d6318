package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.formats.jfr.Channel;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.StoredDetail;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The events in which jfathom describes a chunk. */
final class OwnOrigin implements Origin {
  private static final int MAX_SERIES = 1000;

  private final List<Event> events = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final List<Channel> channels;
  private final List<Extent.Span> joined = new ArrayList<>();
  private Extent.Start start = Extent.Start.UNKNOWN;
  private Extent.End end = Extent.End.UNKNOWN;
  private boolean altered;
  private boolean intact;
  private RecordingInfo info = RecordingInfo.unknown("");

  /**
   * Reads the description.
   *
   * @throws SetupException if a later jfathom wrote it in a way that this one would misread
   */
  OwnOrigin(Chunk chunk) {
    List<String> format1Notes = new ArrayList<>();
    chunk.readEvents(
        Map.of(
            Schema.RECORDING.typeName,
            this::readRecording,
            Schema.NOTE.typeName,
            note -> {
              if (note.type.has("kind")) {
                findings.add(readFinding(note));
              } else {
                format1Notes.add(note.exactText("text"));
              }
            },
            Schema.CHUNK_END.typeName,
            event -> readEnd(chunk, event),
            Schema.JOINED.typeName,
            this::readJoined,
            Schema.SERIES.typeName,
            this::readSeries));
    channels = Channel.of(events);
    format1Notes.forEach(note -> findings.add(Format1Notes.toFinding(note, events)));
  }

  @Override
  public RecordingInfo info(Instant time, Duration duration) {
    return info.withSpan(time, duration)
        .withFindings(findings)
        .withExtent(new Extent(start, end, joined));
  }

  @Override
  public List<Event> declared() {
    return events;
  }

  @Override
  public @Nullable Event eventOf(Channel channel) {
    int index = channel == Channel.OTHER ? -1 : channels.indexOf(channel);
    return index < 0 ? null : events.get(index);
  }

  private void readRecording(Struct event) {
    long version = event.number("formatVersion");
    if (version > Schema.FORMAT_VERSION) {
      throw new SetupException(
          "it has version %d of jfathom's format, and this release reads up to %d; use a newer one"
              .formatted(version, Schema.FORMAT_VERSION));
    }
    info =
        new RecordingInfo(
            event.integer("pid"),
            event.exactText("program"),
            event.exactText("runtime"),
            event.exactText("engine"),
            Instant.EPOCH,
            Duration.ZERO,
            event.number("lostSamples"),
            Duration.ofNanos(event.number("targetCpuTime")),
            List.of());
    if (event.type.has("start")) {
      start = event.constantOf(Extent.Start.class, "start");
    }
  }

  private static Finding readFinding(Struct note) {
    Detail detail =
        StoredDetail.parse(note.exactText("kind"), note.exactText("fields"))
            .toDetail()
            .orElseGet(() -> new Detail.Text(note.exactText("text")));
    return new Finding(detail, note.exactText("event"));
  }

  /** Whether the chunk's checksum shows that its bytes have changed. */
  boolean isAltered() {
    return altered;
  }

  /** Whether the chunk has a checksum, and it shows that the bytes are as they were written. */
  boolean isIntact() {
    return intact;
  }

  private void readEnd(Chunk chunk, Struct event) {
    end = event.constantOf(Extent.End.class, "end");
    // A tool such as "jfr scrub" moves this event, and then the checksum no longer applies.
    int checked = event.integer("checkedBytes");
    boolean applies = chunk.lastEventOffset() - ChunkHeader.BYTES == checked;
    intact = applies && chunk.checksum(checked) == event.integer("checksum");
    altered = applies && !intact;
  }

  private void readJoined(Struct event) {
    Instant time = Instant.EPOCH.plusNanos(event.number("startTime"));
    joined.add(
        new Extent.Span(
            time, time.plusNanos(event.number("duration")), event.number("resumes") != 0));
  }

  private void readSeries(Struct event) {
    if (events.size() == MAX_SERIES) {
      throw new DamagedChunkException("it has more than " + MAX_SERIES + " series");
    }
    events.add(
        new Event(
            event.constantOf(Event.Kind.class, "kind"),
            event.exactText("name"),
            event.number("interval")));
  }
}
