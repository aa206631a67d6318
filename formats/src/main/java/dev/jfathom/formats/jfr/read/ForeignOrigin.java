package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.formats.jfr.Channel;
import dev.jfathom.formats.jfr.SampleState;
import dev.jfathom.formats.jfr.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings of the JDK's recorder or of async-profiler, which apply to later chunks too. */
final class ForeignOrigin implements Origin {
  /** async-profiler's event names for CPU time, and the defaults that an interval of 0 selects. */
  private static final Set<String> CPU_EVENTS = Set.of("cpu", "cpu-clock", "itimer", "ctimer");

  private static final long DEFAULT_CPU_NANOS = 10_000_000;
  private static final long DEFAULT_WALL_NANOS = 50_000_000;

  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12}) ?(|ns|us|ms)");
  private static final Pattern JDK_VERSION = Pattern.compile("JRE .*?\\((\\d[^()]{0,99})\\)");
  private static final int LONGEST_VERSION = 1000;

  private static final String SHUTDOWN = "jdk.Shutdown";

  /**
   * A recording started by a JVM flag begins within this time of the JVM's start, unless its first
   * chunks were discarded.
   */
  private static final Duration STARTUP = Duration.ofMinutes(1);

  private static final Pattern STARTING_FLAG =
      Pattern.compile("-XX:StartFlightRecording|-agentpath:");

  private final Map<String, String> settings = new HashMap<>();
  private final Map<Channel, Event> events = new EnumMap<>(Channel.class);
  private int pid;
  private String program;
  private String runtime = "";
  private @Nullable Instant jvmStart;
  private boolean startedByFlag;
  private Extent.End end = Extent.End.UNKNOWN;
  private long endNanos;

  ForeignOrigin(String fileName) {
    program = fileName;
  }

  /** The end of the last chunk, in nanoseconds since the epoch. */
  long endNanos() {
    return endNanos;
  }

  /** Updates the settings from the recording's next chunk. */
  ForeignOrigin update(Chunk chunk, boolean isFinished) {
    endNanos = chunk.header.startNanos() + chunk.header.durationNanos();
    Extent.End ifFinished = chunk.hasEvents(SHUTDOWN) ? Extent.End.EXIT : Extent.End.UNKNOWN;
    end = isFinished ? ifFinished : Extent.End.UNFINISHED;
    Type samples = chunk.type(Schema.EXECUTION_SAMPLE.typeName);
    chunk.readEvents(
        Map.of(
            Schema.JVM_INFORMATION.typeName,
            this::readJvm,
            Schema.ACTIVE_SETTING.typeName,
            setting -> {
              // Each of the JDK's events has a period, and only that of samples matters.
              String name = setting.text("name");
              if (!name.equals("period")
                  || (samples != null && samples.id == setting.number("id"))) {
                settings.put(name, setting.text("value"));
              }
            }));
    long wall = isWallOnly() && amount("wall") == 0 ? amount("interval") : amount("wall");
    events.put(Channel.EXECUTION, execution());
    events.put(
        Channel.WALL, new Event(Event.Kind.WALL, "wall", wall > 0 ? wall : DEFAULT_WALL_NANOS));
    events.put(Channel.ALLOC, new Event(Event.Kind.ALLOC, "alloc", amount("alloc")));
    events.put(Channel.LOCK, new Event(Event.Kind.LOCK, "lock", 0));
    return this;
  }

  @Override
  public RecordingInfo info(Instant start, Duration duration) {
    Extent extent = new Extent(howStarted(start), end);
    return new RecordingInfo(
        pid, program, runtime, "", start, duration, 0, Duration.ZERO, List.of(), extent);
  }

  private Extent.Start howStarted(Instant start) {
    if (jvmStart == null) {
      return Extent.Start.UNKNOWN;
    }
    return startedByFlag && start.isBefore(jvmStart.plus(STARTUP))
        ? Extent.Start.LAUNCH
        : Extent.Start.ATTACH;
  }

  @Override
  public List<Event> declared() {
    return List.of();
  }

  @Override
  public @Nullable Event eventOf(Channel channel) {
    return events.get(channel);
  }

  /**
   * Whether an execution sample is really a wall-clock sample. Before version 4, and with {@code
   * nobatch}, async-profiler has no separate event type for those.
   */
  boolean isWallClock(SampleState stateOfExecutionSample) {
    return isWallOnly()
        || (settings.containsKey("wall") && stateOfExecutionSample != SampleState.STATE_DEFAULT);
  }

  private boolean isWallOnly() {
    return settings.getOrDefault("event", "").equals("wall");
  }

  private Event execution() {
    String name = settings.getOrDefault("event", "");
    long interval = amount("interval");
    if (name.isEmpty()) {
      long period = amount("period");
      return period > 0 ? Event.cpu(Duration.ofNanos(period)) : Event.UNKNOWN;
    }
    return CPU_EVENTS.contains(name)
        ? Event.cpu(Duration.ofNanos(interval > 0 ? interval : DEFAULT_CPU_NANOS))
        : new Event(Event.Kind.COUNTER, name, Math.max(interval, 1));
  }

  /** A setting's numeric value, in nanoseconds if it is a time; 0 if it is not known. */
  private long amount(String setting) {
    Matcher amount = AMOUNT.matcher(settings.getOrDefault(setting, ""));
    if (!amount.matches()) {
      return 0;
    }
    long number = Long.parseLong(amount.group(1));
    return switch (amount.group(2)) {
      case "ms" -> number * 1_000_000;
      case "us" -> number * 1_000;
      default -> number;
    };
  }

  private void readJvm(Struct event) {
    String main = event.text("javaArguments").split(" ", 2)[0];
    if (!main.isEmpty()) {
      program = main.substring(main.lastIndexOf('/') + 1);
    }
    // The JDK gives a long banner, and async-profiler the version alone.
    String banner = event.text("jvmVersion");
    Matcher version =
        JDK_VERSION.matcher(banner).region(0, Math.min(banner.length(), LONGEST_VERSION));
    runtime = (event.text("jvmName") + " " + (version.find() ? version.group(1) : banner)).strip();
    pid = event.type.has("pid") ? event.integer("pid") : 0;
    startedByFlag =
        event.type.has("jvmArguments") && STARTING_FLAG.matcher(event.text("jvmArguments")).find();
    long startMillis = event.type.has("jvmStartTime") ? event.number("jvmStartTime") : 0;
    jvmStart = startMillis > 0 ? Instant.ofEpochMilli(startMillis) : null;
  }
}
