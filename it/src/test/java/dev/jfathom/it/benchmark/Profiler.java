package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A profiler attached to a running JVM, sampling its CPU time. */
interface Profiler extends AutoCloseable {
  Path OUTPUT = Project.BUILD.resolve("benchmark.collapsed");

  /** A wrapper that leaves root with the rights of any user. */
  List<String> NO_CAPABILITIES =
      Machine.IS_ROOT ? List.of("setpriv", "--bounding-set=-all") : List.of();

  /** Stops, and returns how many real samples were taken. */
  long stop();

  @Override
  default void close() {}

  /** The profiler that has this name in the benchmark's tables. */
  static Profiler attach(String name, int target, Duration interval) {
    return switch (name) {
      case Benchmark.JFATHOM -> new Jfathom(target, interval);
      case Benchmark.NO_ROOT -> new Jfathom(NO_CAPABILITIES, target, interval);
      case Benchmark.ASYNC -> new Async(target, interval);
      case Benchmark.JFR -> new FlightRecorder(target, interval);
      case Benchmark.TIMER -> new BareTimer(target, interval);
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** The CPU time so far of the profiler's own process, if it has one. */
  default long ownNanos() {
    return 0;
  }

  /** The real samples of the last recording. */
  static Collapsed written() {
    return Collapsed.read(OUTPUT).where(stack -> !stack.has("[unsampled]"));
  }

  /** Runs a diagnostic command, whose answer must contain {@code success}. */
  static void jcmd(int target, String success, Object... command) {
    Path jcmd = Jdk.current().home().resolve("bin/jcmd");
    String answer = Command.of(jcmd, target, List.of(command)).run().stdout();
    if (!answer.contains(success)) {
      throw new IllegalStateException(List.of(command) + " was refused: " + answer);
    }
  }

  /** jfathom as it runs when installed: with its AOT cache, and no check for changed sources. */
  final class Jfathom implements Profiler {
    private static final String JAR =
        Command.of(Project.ROOT.resolve("scripts/build"), Jdk.current().home())
            .run()
            .succeeded()
            .stdout()
            .strip();

    private static final String RESET_PEAK = "5";

    private final Running process;
    private double peakMegabytes;
    private double ringMegabytes;

    Jfathom(int target, Duration interval, String... options) {
      this(List.of(), target, interval, options);
    }

    Jfathom(List<String> wrapper, int target, Duration interval, String... options) {
      List<?> arguments = List.of("-i", interval.toNanos(), List.of(options), "-f", OUTPUT, target);
      process = Command.jfathomBehind(wrapper, arguments).with("JFATHOM_JAR", JAR).start();
      process.await("the recording", () -> Proc.isRecording(process.pid()));
    }

    static Command command(Object... arguments) {
      return Command.jfathom(arguments).with("JFATHOM_JAR", JAR);
    }

    Running process() {
      return process;
    }

    @Override
    public long ownNanos() {
      return Proc.cpuNanos(process.pid()).values().stream().mapToLong(Long::longValue).sum();
    }

    /** Known after {@link #stop}, and includes the ring buffers and the writing of the profile. */
    double peakMegabytes() {
      return peakMegabytes + ringMegabytes;
    }

    @Override
    public long stop() {
      finish();
      return written().total();
    }

    /** Returns the peak of resident memory so far, rings included, and starts a new one. */
    double takePeakMegabytes() throws IOException {
      double peak = Proc.megabytes(process.pid(), "VmHWM");
      Files.writeString(Path.of("/proc/" + process.pid() + "/clear_refs"), RESET_PEAK);
      return peak + Proc.uncountedRingMegabytes(process.pid());
    }

    /** Stops, without reading the profile. */
    void finish() {
      notePeak();
      ringMegabytes = Proc.uncountedRingMegabytes(process.pid());
      process.signal("TERM");
      process.await("the exit", () -> !notePeak());
      process.finish().succeeded();
    }

    @Override
    public void close() {
      process.close();
    }

    private boolean notePeak() {
      double megabytes = Proc.megabytes(process.pid(), "VmHWM");
      peakMegabytes = Math.max(peakMegabytes, megabytes);
      return megabytes > 0;
    }
  }

  /** async-profiler's agent, loaded by jcmd, with its default stack walker. */
  final class Async implements Profiler {
    private static final String TO_FILE = "collapsed,file=" + OUTPUT;

    private final int target;
    private final String options;

    Async(int target, Duration interval, String... options) {
      this(target, "cpu", interval, options);
    }

    Async(int target, String event, Duration interval, String... options) {
      this.target = target;
      this.options = String.join(",", options);
      tell(start(event, interval));
    }

    /** Records from the JVM's start to its exit. */
    static String launchFlag(Duration interval) {
      return "-agentpath:" + AsyncProfiler.LIBRARY + "=" + start("cpu", interval) + "," + TO_FILE;
    }

    @Override
    public long stop() {
      tell("stop," + TO_FILE);
      return written().total();
    }

    private static String start(String event, Duration interval) {
      return "start,event=" + event + ",interval=" + interval.toNanos();
    }

    private void tell(String command) {
      jcmd(
          target,
          "return code: 0",
          "JVMTI.agent_load",
          AsyncProfiler.LIBRARY,
          '"' + command + "," + options + '"');
    }
  }
}
