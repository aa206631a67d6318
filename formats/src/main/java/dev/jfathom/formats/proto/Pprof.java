package dev.jfathom.formats.proto;

import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.ClosingSummary;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Writes the gzipped {@code profile.proto} that pprof reads, with columns for each event. */
public final class Pprof {
  private static final int BUFFER_BYTES = 64 * 1024;

  private static final int PROFILE_SAMPLE_TYPE = 1;
  private static final int PROFILE_SAMPLE = 2;
  private static final int PROFILE_MAPPING = 3;
  private static final int PROFILE_LOCATION = 4;
  private static final int PROFILE_FUNCTION = 5;
  private static final int PROFILE_STRING = 6;
  private static final int PROFILE_TIME = 9;
  private static final int PROFILE_DURATION = 10;
  private static final int PROFILE_PERIOD_TYPE = 11;
  private static final int PROFILE_PERIOD = 12;
  private static final int PROFILE_COMMENT = 13;
  private static final int PROFILE_DEFAULT_SAMPLE_TYPE = 14;
  private static final int SAMPLE_LOCATIONS = 1;
  private static final int SAMPLE_VALUES = 2;
  private static final int SAMPLE_LABEL = 3;
  private static final int LABEL_KEY = 1;
  private static final int LABEL_TEXT = 2;
  private static final int ID = 1;
  private static final int MAPPING_START = 2;
  private static final int MAPPING_LIMIT = 3;
  private static final int MAPPING_OFFSET = 4;
  private static final int MAPPING_FILE = 5;
  private static final int MAPPING_BUILD_ID = 6;
  private static final int MAPPING_HAS_FUNCTIONS = 7;
  private static final int MAPPING_HAS_FILES = 8;
  private static final int MAPPING_HAS_LINES = 9;
  private static final int MAPPING_HAS_INLINING = 10;
  private static final int LOCATION_MAPPING = 2;
  private static final int LOCATION_ADDRESS = 3;
  private static final int LOCATION_LINE = 4;
  private static final int FUNCTION_NAME = 2;
  private static final int FUNCTION_SYSTEM_NAME = 3;
  private static final int FUNCTION_FILE = 4;

  /** One of each sample's values: the number of samples of a series, or their weight. */
  private record Column(Series series, boolean isWeight) {}

  private final Profile profile;
  private final ViewOptions options;
  private final OutputStream out;
  private final Symbols symbols;
  private final ProcessLabels processes;
  private final List<Column> columns = new ArrayList<>();
  private final Message file = new Message();

  /**
   * The mapping for code in no library. It comes first, since pprof takes that to be the program.
   */
  private final int programMapping;

  private Pprof(Profile profile, ViewOptions options, OutputStream out) {
    this.profile = profile;
    this.options = options;
    this.out = out;
    symbols = new Symbols(options);
    processes = new ProcessLabels(profile);
    programMapping =
        symbols.mappings.number(
            Symbols.Mapping.named(symbols.string(options.titleFor(profile.info()))));
  }

  /** Writes a profile, with the contract of {@link dev.jfathom.core.view.ProfileWriter}. */
  public static void write(Profile profile, ViewOptions options, OutputStream out)
      throws IOException {
    GZIPOutputStream gzip = new GZIPOutputStream(out, BUFFER_BYTES);
    OutputStream buffered = new BufferedOutputStream(gzip, BUFFER_BYTES);
    Pprof pprof = new Pprof(profile, options, buffered);
    pprof.columns();
    pprof.header();
    for (Series series : profile.series()) {
      pprof.samples(series);
    }
    pprof.tables();
    buffered.flush();
    gzip.finish();
    out.flush();
  }

  private void columns() throws IOException {
    for (Series series : profile.series()) {
      Event event = series.event();
      if (!event.equals(Event.UNKNOWN)) {
        columns.add(new Column(series, false));
        file.message(PROFILE_SAMPLE_TYPE, symbols.valueType(countName(event), "count"));
      }
      columns.add(new Column(series, true));
      file.message(PROFILE_SAMPLE_TYPE, weightType(event));
    }
  }

  private void header() throws IOException {
    RecordingInfo info = profile.info();
    if (info.isTimed()) {
      file.number(PROFILE_TIME, Conventions.epochNanos(info.start()))
          .number(PROFILE_DURATION, info.duration().toNanos());
    }
    Event main = profile.event();
    file.message(PROFILE_PERIOD_TYPE, weightType(main))
        .number(PROFILE_PERIOD, main.interval())
        .number(PROFILE_DEFAULT_SAMPLE_TYPE, symbols.string(weightName(main)));
    for (String line : ClosingSummary.render(profile).lines().toList()) {
      file.number(PROFILE_COMMENT, symbols.string(line));
    }
  }

  private void samples(Series series) throws IOException {
    View view = View.detailed(profile.only(series), options);
    Symbols.Stacks stacks = symbols.new Stacks(view);
    for (SampleGroup group : new SampleGroups(series.samples(), view).all()) {
      long[] values = new long[columns.size()];
      for (int index = 0; index < values.length; index++) {
        Column column = columns.get(index);
        if (column.series().equals(series)) {
          values[index] = column.isWeight() ? group.weight() : group.count();
        }
      }
      Message sample =
          new Message()
              .numbers(SAMPLE_LOCATIONS, stacks.locations(group.stack))
              .numbers(SAMPLE_VALUES, values);
      labels(sample, group, series.event());
      file.message(PROFILE_SAMPLE, sample).drainTo(out);
    }
  }

  /**
   * Adds a sample's labels. Ids are written as text, because pprof would scale and merge numbers as
   * quantities.
   */
  private void labels(Message sample, SampleGroup group, Event event) throws IOException {
    ProfiledThread thread = profile.threads().get(group.thread);
    label(sample, "thread", thread.name());
    label(sample, "tid", thread.tid() == ProfiledThread.NO_ID ? "" : String.valueOf(thread.tid()));
    label(sample, "pid", thread.pid() == 0 ? "" : String.valueOf(thread.pid()));
    label(sample, "program", processes.program(thread));
    label(sample, "runtime", processes.runtime(thread));
    label(sample, "state", Conventions.hasStates(event) ? group.stateName() : "");
  }

  private void label(Message sample, String key, String text) throws IOException {
    if (!text.isEmpty()) {
      sample.message(
          SAMPLE_LABEL,
          new Message()
              .number(LABEL_KEY, symbols.string(key))
              .number(LABEL_TEXT, symbols.string(text)));
    }
  }

  private void tables() throws IOException {
    for (Symbols.Mapping mapping : symbols.mappings.values()) {
      CodeSegment segment = mapping.segment();
      // These flags keep pprof from looking for the file, unless it is given -symbolize=force.
      file.message(
          PROFILE_MAPPING,
          new Message()
              .number(ID, symbols.mappings.number(mapping))
              .number(MAPPING_START, segment.start())
              .number(MAPPING_LIMIT, segment.end())
              .number(MAPPING_OFFSET, segment.fileOffset())
              .number(MAPPING_FILE, mapping.file())
              .number(MAPPING_BUILD_ID, symbols.string(segment.buildId()))
              .flag(MAPPING_HAS_FUNCTIONS)
              .flag(MAPPING_HAS_FILES)
              .flag(MAPPING_HAS_LINES)
              .flag(MAPPING_HAS_INLINING));
    }
    for (Symbols.Location location : symbols.locations.values()) {
      Message message =
          new Message()
              .number(ID, symbols.locations.number(location))
              .number(
                  LOCATION_MAPPING, location.mapping() == 0 ? programMapping : location.mapping())
              .number(LOCATION_ADDRESS, location.address());
      for (Symbols.Line line : location.lines()) {
        message.message(LOCATION_LINE, line.encode());
      }
      file.message(PROFILE_LOCATION, message);
    }
    for (Symbols.Function function : symbols.functions.values()) {
      file.message(
          PROFILE_FUNCTION,
          new Message()
              .number(ID, symbols.functions.number(function))
              .number(FUNCTION_NAME, function.name())
              .number(FUNCTION_SYSTEM_NAME, function.systemName())
              .number(FUNCTION_FILE, function.file()));
    }
    file.string(PROFILE_STRING, "");
    for (String string : symbols.strings.values()) {
      file.string(PROFILE_STRING, string);
    }
    file.drainTo(out);
  }

  private Message weightType(Event event) throws IOException {
    return symbols.valueType(weightName(event), Conventions.unit(event));
  }

  /** The sample type's name, as in Go's own profiles if Go has the event. */
  private static String weightName(Event event) {
    return switch (event.kind()) {
      case CPU -> "cpu";
      case WALL -> "wall";
      case ALLOC -> "alloc_space";
      case LOCK -> "delay";
      case COUNTER -> event.name();
    };
  }

  /**
   * Avoids {@code alloc_objects}, which in Go means the estimated number of all objects, not
   * samples.
   */
  private static String countName(Event event) {
    return switch (event.kind()) {
      case CPU -> "samples";
      case LOCK -> event.isTimedWaits() ? "contentions" : "lock_samples";
      case WALL, ALLOC, COUNTER -> event.name() + "_samples";
    };
  }
}
