package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.profile.Series;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.Schema;
import dev.jfathom.formats.jfr.read.ChunkLocator.Located;
import dev.jfathom.formats.text.FindingWords;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the JFR files of jfathom, the JDK and async-profiler, one chunk at a time. */
public final class JfrReader {
  /** How many bytes {@link #recognises} needs. */
  public static final int MAGIC_BYTES = Integer.BYTES;

  /** How many recordings of other profilers may overlap in time and keep their own settings. */
  private static final int MAX_FOREIGN_ORIGINS = 64;

  private record Identity(ChunkHeader header, int checksum) {}

  private final ChunkLocator locator;
  private final String name;
  private final Selection selection;
  private final List<ForeignOrigin> foreign = new ArrayList<>();
  private final StackReader.Tables tables = new StackReader.Tables();
  private final Recordings recordings = new Recordings();
  private final Set<Identity> seen = new HashSet<>();
  private final List<Finding> problems = new ArrayList<>();
  private long lostInRange;
  private long damagedEvents;
  private long samplesWithoutStack;
  private int alteredChunks;
  private int repeatedChunks;

  private JfrReader(FileChannel file, String name, Selection selection) throws IOException {
    locator = new ChunkLocator(file);
    this.name = name;
    this.selection = selection;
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
  public static Profile read(
      FileChannel file, String name, Selection selection, Consumer<String> warnings)
      throws IOException {
    JfrReader reader = new JfrReader(file, name, selection);
    Profile profile = selection.apply(reader.finish(reader.readChunks()));
    reader.problems.stream().map(FindingWords::of).forEach(warnings);
    return profile;
  }

  private Profile readChunks() throws IOException {
    List<Located> chunks = locator.locate(this::addProblem);
    ProfileBuilder builder = null;
    long startNanos = 0;
    int damaged = 0;
    long damageOffset = 0;
    String damage = "";
    for (Located located : chunks) {
      try {
        Chunk chunk = new Chunk(located.header(), locator.content(located));
        if (isRepeated(chunk)) {
          repeatedChunks++;
          continue;
        }
        startNanos = builder == null ? chunk.header.startNanos() : startNanos;
        Profile slice = readSlice(chunk, located, chunk.header.startNanos() - startNanos);
        if (builder == null) {
          builder = ProfileBuilder.takeOver(slice).keepingAllNames();
        } else {
          builder.append(slice);
        }
      } catch (DamagedChunkException e) {
        damaged++;
        damageOffset = located.offset();
        damage = String.valueOf(e.getMessage());
      }
    }
    if (builder == null) {
      throw new SetupException(
          (damaged > 0
                  ? "it is damaged (at byte " + damageOffset + ", " + damage + ")"
                  : "it is cut short in its first chunk")
              + "; get a complete copy, or record again");
    }
    if (damaged > 0) {
      addProblem(new Detail.DamagedChunks(damaged, chunks.size(), damageOffset, damage));
    }
    return builder.build();
  }

  /**
   * Whether this chunk has been read before, as when two dumps of one of the JDK's recordings share
   * their older chunks.
   */
  private boolean isRepeated(Chunk chunk) {
    int checksum = chunk.checksum((int) chunk.header.size() - ChunkHeader.BYTES);
    return !seen.add(new Identity(chunk.header, checksum));
  }

  private Profile readSlice(Chunk chunk, Located located, long sinceStart) {
    boolean isOurs = chunk.hasEvents(Schema.RECORDING.typeName);
    Origin origin =
        isOurs ? new OwnOrigin(chunk) : foreignOrigin(chunk).update(chunk, located.isFinished());
    SliceReader reader =
        new SliceReader(
            chunk,
            origin,
            tables,
            (event, time, count) -> selection.touches(event, sinceStart + time, count));
    Profile slice = reader.read();
    if (selection.overlaps(sinceStart, sinceStart + chunk.header.durationNanos())) {
      lostInRange += slice.info().lostSamples();
      damagedEvents += reader.damagedEvents();
      samplesWithoutStack += reader.samplesWithoutStack();
      alteredChunks += origin instanceof OwnOrigin own && own.isAltered() ? 1 : 0;
    }
    recordings.add(slice, isOurs);
    return slice;
  }

  /**
   * Finds the settings of the recording that the chunk continues, or starts new ones. A recording's
   * settings apply to its later chunks, but not to other recordings.
   */
  private ForeignOrigin foreignOrigin(Chunk chunk) {
    for (ForeignOrigin origin : foreign.reversed()) {
      if (Math.abs(chunk.header.startNanos() - origin.endNanos()) <= Recordings.SEAM.toNanos()) {
        return origin;
      }
    }
    if (foreign.isEmpty() || chunk.hasEvents(Schema.ACTIVE_SETTING.typeName)) {
      if (foreign.size() == MAX_FOREIGN_ORIGINS) {
        foreign.removeFirst();
      }
      foreign.add(new ForeignOrigin(name));
    }
    return foreign.getLast();
  }

  private Profile finish(Profile read) {
    List<Series> series = new ArrayList<>(read.series());
    if (series.isEmpty()) {
      throw new SetupException(
          "it has no samples of CPU, wall clock, allocation or locks; record with them enabled");
    }
    if (!foreign.isEmpty()) {
      // Order the series by kind rather than by first appearance, so that the main event is the
      // sampled one.
      series.sort(
          Comparator.comparing(JfrReader::isSecondary).thenComparing(s -> s.event().kind()));
    }
    if (recordings.haveDifferentCpuIntervals()) {
      series.replaceAll(JfrReader::withoutCpuInterval);
    }
    addProblems();
    RecordingInfo info =
        recordings.describe(read.info()).withLost(lostInRange).withFindings(problems);
    return new Profile(info, read.frames(), read.stacks(), read.threads(), series);
  }

  private void addProblems() {
    // If the file does not say how the recording ended, a ".partial" name shows it is unfinished.
    if (recordings.anyEndsWith(Extent.End.UNFINISHED)
        || (recordings.anyEndsWith(Extent.End.UNKNOWN) && name.matches(".*\\.partial(\\.\\d+)?"))) {
      addProblem(new Detail.Unfinished());
    }
    if (damagedEvents > 0) {
      addProblem(new Detail.DamagedEvents(damagedEvents));
    }
    if (samplesWithoutStack > 0) {
      addProblem(new Detail.StacksMissing(samplesWithoutStack));
    }
    if (alteredChunks > 0) {
      addProblem(new Detail.AlteredChunks(alteredChunks));
    }
    if (repeatedChunks > 0) {
      addProblem(new Detail.RepeatedChunks(repeatedChunks));
    }
    if (recordings.haveDifferentCpuIntervals()) {
      addProblem(new Detail.MixedIntervals());
    }
  }

  private void addProblem(Detail problem) {
    problems.add(Finding.of(problem));
  }

  private static Series withoutCpuInterval(Series series) {
    return series.event().kind() == Event.Kind.CPU
        ? new Series(series.event().withInterval(0), series.samples())
        : series;
  }

  private static boolean isSecondary(Series series) {
    return switch (series.event().kind()) {
      case CPU, COUNTER -> false;
      case WALL, ALLOC, LOCK -> true;
    };
  }
}
