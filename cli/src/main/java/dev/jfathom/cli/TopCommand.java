package dev.jfathom.cli;

import static java.util.Objects.requireNonNullElse;

import dev.jfathom.cli.flags.CaptureFlags;
import dev.jfathom.cli.flags.Durations;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.session.TopSession;
import dev.jfathom.cli.top.History;
import dev.jfathom.cli.top.LiveView;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Event;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom top}. */
@Command(
    name = "jfathom top",
    customSynopsis = "jfathom top [OPTIONS] (PID | NAME)",
    description = {
      "",
      "Shows a running process live: its hottest methods, its threads with their state and current"
          + " frame, and the share of its CPU time that goes to GC and the JIT. Press ? for the"
          + " keys. Without a terminal, prints plain tables.",
      "",
      "It always records cpu and wall (by default every 50ms); -e says which to show first, and"
          + " adds others."
    },
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom top 4242                      by pid",
      "  jfathom top -e wall app.jar           by name, starting with wall-clock time",
      "  jfathom top -d 1m Main > top.log      a table every 5 seconds, for a minute"
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class TopCommand implements Callable<Integer> {
  private static final Duration LIVE_REFRESH = Duration.ofSeconds(1);
  private static final Duration MIN_REFRESH = Duration.ofMillis(100);
  private static final Duration MAX_REFRESH = Duration.ofMinutes(1);

  /**
   * The default wall-clock event. Its interval is short enough for thread states and shares over a
   * few seconds, yet cheap with many threads.
   */
  private static final Event WALL =
      new Event(Event.Kind.WALL, "wall", Duration.ofMillis(50).toNanos());

  private final List<String> launched;

  @Option(
      names = "--refresh",
      paramLabel = "TIME",
      converter = Durations.SecondsIfBare.class,
      description = "The time between updates. Default: 1s on a terminal, 5s for plain tables.")
  private @Nullable Duration refresh;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description =
          "The file that the w key writes (default jfathom-%%p-%%t.html). If given, it is also"
              + " written at the end. The extension picks the format.")
  private @Nullable String file;

  @Mixin private CaptureFlags capture = new CaptureFlags();
  @Mixin private ViewFlags view = new ViewFlags();

  @Parameters(hidden = true)
  private List<String> targets = new ArrayList<>();

  TopCommand(List<String> launched) {
    this.launched = launched;
  }

  @Override
  public Integer call() {
    boolean isLive = LiveView.isPossible();
    Duration period = requireNonNullElse(refresh, isLive ? LIVE_REFRESH : History.RECENT);
    RecordingOptions options;
    TopSession session;
    try {
      check(period);
      options = withCpuAndWall(capture.options());
      session = new TopSession(view.options(), file);
    } catch (SetupException e) {
      throw new WrongUsage(e);
    }
    return session.run(targets.getFirst(), options, period, isLive);
  }

  private void check(Duration period) {
    if (!launched.isEmpty()) {
      throw new SetupException(
          "top cannot launch a command, because both would need the terminal; start the command"
              + " elsewhere, and give its pid or name");
    }
    if (targets.size() != 1) {
      throw new SetupException("top needs one target: give a pid, or a main class or jar");
    }
    if (period.compareTo(MIN_REFRESH) < 0 || period.compareTo(MAX_REFRESH) > 0) {
      throw new SetupException("the period is out of range: give --refresh from 100ms to 1m");
    }
  }

  private static RecordingOptions withCpuAndWall(RecordingOptions given) {
    List<Event> events = new ArrayList<>(given.events());
    for (Event needed : List.of(Event.cpu(RecordingOptions.DEFAULT_INTERVAL), WALL)) {
      if (events.stream().noneMatch(event -> event.kind() == needed.kind())) {
        events.add(needed);
      }
    }
    return new RecordingOptions(
        events, given.duration(), given.fullStack(), given.precise(), given.engine());
  }
}
