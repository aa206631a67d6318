package dev.jfathom.formats.jfr.write;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.formats.jfr.Channel;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.StoredDetail;
import dev.jfathom.formats.text.FindingWords;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** One chunk: its header, events, constants and metadata. Ticks are nanoseconds since the epoch. */
final class ChunkWriter {
  /** JFR's way to say that a time is not known. */
  static final long UNKNOWN_TIME = Long.MIN_VALUE;

  /** The size at which a chunk is ended, since both readers and this writer keep it in memory. */
  private static final int FULL_BYTES = 8 << 20;

  /** Room for the sizes of the constants and the metadata, and for the last event. */
  private static final int CLOSING_BYTES = 128;

  final ConstantsWriter constants;

  private final RecordingInfo info;
  private final long startTicks;
  private final Encoder events = new Encoder();
  private final Encoder event = new Encoder();

  /** Only the first chunk of a profile records the lost samples, the CPU time and all threads. */
  ChunkWriter(Profile profile, List<Channel> channels, Keys keys, boolean first) {
    info = profile.info();
    startTicks = Duration.between(Instant.EPOCH, info.start()).toNanos();
    constants = new ConstantsWriter(profile, keys);
    if (first) {
      IntStream.range(0, profile.threads().size()).forEach(constants::thread);
    }
    describeRecording(first);
    List<Series> series = profile.series();
    for (int index = 0; index < series.size(); index++) {
      describe(series.get(index).event(), channels.get(index));
    }
  }

  /** Starts an event at a time since the profile's start. Add its fields, then {@link #end}. */
  Encoder begin(Schema type, long timeNanos) {
    return event.clear().number(type.id()).number(startTicks + timeNanos);
  }

  void end() {
    events.event(event);
  }

  boolean isFull() {
    return events.size() + constants.stackBytes() >= FULL_BYTES;
  }

  /** Writes the chunk in a single call, so that a kill is unlikely to leave half of it. */
  void writeTo(OutputStream out, boolean last) throws IOException {
    int constantsOffset = ChunkHeader.BYTES + events.size();
    Encoder pools = constants.event(startTicks);
    Encoder metadata = MetadataWriter.event(startTicks);
    events.reserve(pools.size() + metadata.size() + CLOSING_BYTES);
    events.event(pools);
    int metadataOffset = ChunkHeader.BYTES + events.size();
    events.event(metadata);
    describeEnd(last ? info.extent().end() : Extent.End.UNFINISHED);

    ByteBuffer chunk = ByteBuffer.allocate(ChunkHeader.BYTES + events.size());
    new ChunkHeader(
            chunk.capacity(),
            constantsOffset,
            metadataOffset,
            startTicks,
            info.duration().toNanos(),
            startTicks,
            ChunkHeader.NANOS_PER_SECOND)
        .write(chunk);
    chunk.put(events.view());
    out.write(chunk.array());
  }

  private void describeRecording(boolean first) {
    begin(Schema.RECORDING, 0)
        .integer(Schema.FORMAT_VERSION)
        .integer(info.pid())
        .exactText(info.program())
        .exactText(info.runtime())
        .exactText(info.engine())
        .number(first ? info.lostSamples() : 0)
        .number(first ? info.targetCpuTime().toNanos() : 0)
        .text((first ? info.extent().start() : Extent.Start.CONTINUED).name());
    end();
    for (Extent.Span span : info.extent().joined()) {
      begin(Schema.JOINED, Duration.between(info.start(), span.start()).toNanos())
          .number(Duration.between(span.start(), span.end()).toNanos())
          .flag(span.resumes());
      end();
    }
    info.findings().forEach(this::describeFinding);
    if (!info.runtime().isEmpty()) {
      String runtime = SafeText.of(info.runtime());
      // The fields are the VM's name, version, arguments and flags. The last two are not recorded.
      begin(Schema.JVM_INFORMATION, 0).text(runtime).text(runtime).exactText(null).exactText(null);
      event.text(SafeText.of(info.program())).number(UNKNOWN_TIME).number(info.pid());
      end();
    }
  }

  private void describeFinding(Finding finding) {
    StoredDetail detail = StoredDetail.of(finding.detail());
    begin(Schema.NOTE, 0).exactText(FindingWords.of(finding)).text(detail.kind());
    event.exactText(finding.event()).exactText(detail.fieldLines());
    end();
  }

  private void describeEnd(Extent.End end) {
    CRC32C checksum = new CRC32C();
    checksum.update(events.view());
    begin(Schema.CHUNK_END, 0).text(end.name()).integer(events.size());
    event.integer((int) checksum.getValue());
    end();
  }

  private void describe(Event series, Channel channel) {
    begin(Schema.SERIES, 0).text(series.kind().name()).exactText(series.name());
    event.number(series.interval());
    end();
    String interval = Long.toString(series.interval());
    if (channel == Channel.EXECUTION) {
      setting("event", SafeText.of(series.name()));
      setting("interval", interval);
    } else if (channel == Channel.WALL) {
      setting("wall", interval);
    }
  }

  /** Writes a setting under async-profiler's name for it, which its converter expects. */
  private void setting(String name, String value) {
    begin(Schema.ACTIVE_SETTING, 0).number(Schema.EXECUTION_SAMPLE.id()).text(name).text(value);
    end();
  }
}
