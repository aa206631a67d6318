package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.profile.Series;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Reads the JFR files of jfathom, the JDK and async-profiler, one chunk at a time. */
public final class JfrReader {
  /** How many bytes {@link #recognises} needs. */
  public static final int MAGIC_BYTES = Integer.BYTES;

  private static final int MAX_CHUNK_BYTES = 1 << 30;

  private record Located(long offset, ChunkHeader header) {}

  private final RandomAccessFile file;
  private final Selection selection;
  private final ForeignOrigin foreign;
  private final StackReader.Tables tables = new StackReader.Tables();
  private final List<String> problems = new ArrayList<>();
  private boolean hasForeignChunks;
  private long lostInRange;

  private JfrReader(RandomAccessFile file, String name, Selection selection) {
    this.file = file;
    this.selection = selection;
    foreign = new ForeignOrigin(name);
  }

  public static boolean recognises(byte[] start) {
    return start.length >= MAGIC_BYTES && ByteBuffer.wrap(start).getInt() == ChunkHeader.MAGIC;
  }

  /**
   * Reads the whole chunks, and keeps in memory only the selected part.
   *
   * @param warnings told what could not be read, as the profile's notes also are
   * @throws SetupException if there is nothing to read
   */
  public static Profile read(Path path, Selection selection, Consumer<String> warnings)
      throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new SetupException("JFR cannot be read from a pipe; save it to a file first");
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      JfrReader reader = new JfrReader(file, String.valueOf(path.getFileName()), selection);
      Profile profile = selection.apply(reader.finish(reader.readChunks()));
      reader.problems.forEach(warnings);
      return profile;
    }
  }

  private Profile readChunks() throws IOException {
    List<Located> chunks = locateChunks();
    ProfileBuilder builder = null;
    long startNanos = 0;
    int damaged = 0;
    String damage = "";
    for (Located chunk : chunks) {
      try {
        startNanos = builder == null ? chunk.header().startNanos() : startNanos;
        Profile slice = readSlice(chunk, chunk.header().startNanos() - startNanos);
        if (builder == null) {
          builder = ProfileBuilder.takeOver(slice);
        } else {
          builder.append(slice);
        }
      } catch (DamagedChunkException e) {
        damaged++;
        damage = "at byte %d, %s".formatted(chunk.offset(), e.getMessage());
      }
    }
    if (builder == null) {
      throw new SetupException(
          (damaged > 0 ? "it is damaged (" + damage + ")" : "it is cut short in its first chunk")
              + "; get a whole copy, or record again");
    }
    if (damaged > 0) {
      problems.add(
          "Damaged chunks were left out: %d of %d (%s).".formatted(damaged, chunks.size(), damage));
    }
    return builder.build();
  }

  /** In order of time, since files can be joined in any order. */
  private List<Located> locateChunks() throws IOException {
    List<Located> chunks = new ArrayList<>();
    long length = file.length();
    long offset = 0;
    while (length - offset >= ChunkHeader.BYTES) {
      ByteBuffer bytes = ByteBuffer.wrap(bytesAt(offset, ChunkHeader.BYTES));
      if (bytes.getInt() != ChunkHeader.MAGIC) {
        break;
      }
      requireVersion(bytes.getShort(), bytes.getShort());
      ChunkHeader header = ChunkHeader.read(bytes);
      if (!header.isFilledIn() || header.size() > length - offset) {
        break;
      }
      if (header.size() > MAX_CHUNK_BYTES) {
        throw new SetupException(
            "a chunk is larger than the limit of 1 GiB; record with a smaller chunk size");
      }
      chunks.add(new Located(offset, header));
      offset += header.size();
    }
    if (offset < length) {
      problems.add(
          "The file is cut short: its last %d bytes are no whole chunk, and were left out."
              .formatted(length - offset));
    }
    chunks.sort(Comparator.comparingLong(chunk -> chunk.header().startNanos()));
    return chunks;
  }

  private Profile readSlice(Located located, long sinceStart) throws IOException {
    ChunkHeader header = located.header();
    Chunk chunk = new Chunk(header, bytesAt(located.offset(), (int) header.size()));
    boolean isOurs = chunk.hasEvents(Schema.RECORDING.typeName);
    hasForeignChunks |= !isOurs;
    Profile slice =
        new SliceReader(
                chunk,
                isOurs ? new OwnOrigin(chunk) : foreign.update(chunk),
                tables,
                (event, time, count) -> selection.touches(event, sinceStart + time, count))
            .read();
    if (selection.overlaps(sinceStart, sinceStart + header.durationNanos())) {
      lostInRange += slice.info().lostSamples();
    }
    return slice;
  }

  private Profile finish(Profile read) {
    List<Series> series = new ArrayList<>(read.series());
    if (series.isEmpty()) {
      throw new SetupException(
          "it holds no samples of CPU, wall clock, allocation or locks; record with them enabled");
    }
    if (hasForeignChunks) {
      // Whatever happened first, the main event is the one that was sampled.
      series.sort(
          Comparator.comparing(JfrReader::isSecondary).thenComparing(s -> s.event().kind()));
    }
    RecordingInfo info = read.info().withLost(lostInRange).withNotes(problems);
    return new Profile(info, read.frames(), read.stacks(), read.threads(), series);
  }

  private static boolean isSecondary(Series series) {
    return switch (series.event().kind()) {
      case CPU, COUNTER -> false;
      case WALL, ALLOC, LOCK -> true;
    };
  }

  private static void requireVersion(short major, short minor) {
    if (major < 1 || major > ChunkHeader.MAJOR_VERSION) {
      throw new SetupException(
          "it has version %d.%d of the JFR format; record with OpenJDK 8u272 or later"
              .formatted(major, minor));
    }
  }

  private byte[] bytesAt(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(offset);
    file.readFully(bytes);
    return bytes;
  }
}
