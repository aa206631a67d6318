package dev.jfathom.cli;

import dev.jfathom.cli.flags.CaptureFlags;
import dev.jfathom.cli.flags.Durations;
import dev.jfathom.cli.flags.OutputFlags;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.output.Delivery;
import dev.jfathom.cli.output.Outputs;
import dev.jfathom.cli.session.Session;
import dev.jfathom.cli.session.Signals;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFile;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.recorder.RecordingOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jfathom record}. */
@Command(
    name = "jfathom",
    customSynopsis = {
      "jfathom [record] [OPTIONS] PID",
      "   or: jfathom [record] [OPTIONS] NAME",
      "   or: jfathom [record] [OPTIONS] -- COMMAND...",
      "   or: jfathom top|dump|ps|list|convert|diff ..."
    },
    description = {
      "",
      "Profiles a JVM or a .NET process from outside: one that is running, by its pid or the name"
          + " of its main class, jar or assembly, or a command that jfathom launches. Records until"
          + " -d ends, the target exits, or Ctrl-C. Without -f or -o, prints the hottest methods.",
      "",
      "Commands, each with its own --help:",
      "  record    profiles a process; the default",
      "  top       shows the hottest methods and the threads of a process, live",
      "  dump      prints the stacks of all threads, of a running process or a core file",
      "  ps        lists the running JVMs and .NET processes",
      "  list      lists the events that can be recorded here",
      "  convert   turns a stored profile into another format",
      "  diff      compares two stored profiles"
    },
    optionListHeading = "%nOptions of record:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  jfathom -f profile.html -- java -jar app.jar   a whole run, as a flame graph",
      "  jfathom -d 30 4242                             the hottest methods of a pid",
      "  jfathom -d 1m -t -f threads.html app.jar       by name, split by thread",
      "  jfathom -d 10 -i 1ms -o collapsed Main         collapsed stacks on stdout",
      "  jfathom --loop 1h -f app-%%t.jfr 4242           continuously, one file per hour",
      "",
      "Exit status: 0, 1 for a failure, 2 for wrong usage, or the launched command's."
    },
    sortOptions = false,
    usageHelpWidth = 90,
    mixinStandardHelpOptions = true)
final class RecordCommand implements Callable<Integer> {
  /**
   * The shortest period of a loop, since {@code %t} in a file name has a resolution of one second.
   */
  private static final Duration SHORTEST_LOOP = Duration.ofSeconds(1);

  private static final Duration LONGEST_LOOP = Duration.ofDays(365);

  private final List<String> launched;

  @Mixin private CaptureFlags capture = new CaptureFlags();
  @Mixin private OutputFlags output = new OutputFlags();

  @Option(
      names = "--loop",
      paramLabel = "TIME",
      converter = Durations.SecondsIfBare.class,
      description =
          "Start new files this often, with no gap between them. Their names must contain %%t.")
  private @Nullable Duration loop;

  @Mixin private ViewFlags view = new ViewFlags();

  @Parameters(hidden = true)
  private List<String> targets = new ArrayList<>();

  RecordCommand(List<String> launched) {
    this.launched = launched;
  }

  @Override
  public Integer call() {
    RecordingOptions recordingOptions;
    ViewOptions viewOptions;
    List<Outputs.Request> requests;
    try {
      requireOneTarget();
      recordingOptions = capture.options();
      viewOptions = view.options();
      requests = output.requests(launched.isEmpty() ? Outputs.STDOUT : Outputs.STDERR);
      checkLoop(requests);
    } catch (SetupException e) {
      throw new WrongUsage(e);
    }
    Signals signals = Signals.handle(!launched.isEmpty());
    try (Delivery delivery = new Delivery(requests, viewOptions, loop)) {
      signals.discardOnAbort(delivery);
      Session session = new Session(recordingOptions, delivery, signals);
      return launched.isEmpty() ? session.attach(targets.getFirst()) : session.launch(launched);
    }
  }

  private void checkLoop(List<Outputs.Request> requests) {
    if (loop == null) {
      return;
    }
    if (loop.compareTo(SHORTEST_LOOP) < 0 || loop.compareTo(LONGEST_LOOP) > 0) {
      throw new SetupException("the period is out of range: give --loop from 1s to 365 days");
    }
    for (Outputs.Request request : requests) {
      if (!request.isStandardStream() && !request.file().contains(OutputFile.TIME)) {
        throw new SetupException(
            "--loop would overwrite %s in each period; put %%t in its name, as in app-%%t.jfr"
                .formatted(request.file()));
      }
    }
  }

  private void requireOneTarget() {
    if (targets.isEmpty() && launched.isEmpty()) {
      throw new SetupException(
          "nothing to profile; give a pid, a main class or jar, or -- and a command to launch");
    }
    if (targets.size() > (launched.isEmpty() ? 1 : 0)) {
      throw new SetupException(AsprofAdvice.forAnyOf(targets).orElseGet(this::whyTooMany));
    }
    Optional<String> advice = AsprofAdvice.forAnyOf(targets);
    if (advice.isPresent() && !namesJvm(targets.getFirst())) {
      throw new SetupException(advice.get());
    }
  }

  private String whyTooMany() {
    String first = targets.getFirst();
    if (Commands.has(first)) {
      return "%s is a command; put it before the options".formatted(first);
    }
    String problem =
        first.matches("[a-z]+")
            ? "'%s' is not a jfathom command; give one of %s"
                .formatted(first, String.join(", ", Commands.DOCUMENTED))
            : "'%s' is one target too many; give one pid or name".formatted(targets.getLast());
    return problem + ", or put -- before a command to launch";
  }

  /**
   * Whether a running JVM has this name. A main class or jar may be named like an asprof action.
   */
  private static boolean namesJvm(String name) {
    try {
      var _ = TargetFinder.find(name);
      return true;
    } catch (SetupException none) {
      return false;
    }
  }
}
