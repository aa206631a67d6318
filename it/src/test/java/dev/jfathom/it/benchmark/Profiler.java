package dev.jfathom.it.benchmark;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A profiler attached to a running JVM, sampling its CPU time. */
interface Profiler extends AutoCloseable {
  Path OUTPUT = Project.BUILD.resolve("benchmark.collapsed");

  /** Stops, and returns how many real samples were taken. */
  long stop();

  @Override
  default void close() {}

  /** The real samples of the last recording. */
  static Collapsed written() {
    return Collapsed.read(OUTPUT).where(stack -> !stack.has("[unsampled]"));
  }

  /** Runs a diagnostic command, whose answer must hold some text. */
  static void jcmd(int target, String success, Object... command) {
    Path jcmd = Jdk.current().home().resolve("bin/jcmd");
    String answer = Command.of(jcmd, target, List.of(command)).run().stdout();
    if (!answer.contains(success)) {
      throw new IllegalStateException(List.of(command) + " was refused: " + answer);
    }
  }

  /** jfathom as users run it, built by its launcher. */
  final class Jfathom implements Profiler {
    private final Running process;
    private double peakMegabytes;

    Jfathom(int target, Duration interval, String... options) {
      process = command("-i", interval.toNanos(), List.of(options), "-f", OUTPUT, target).start();
      process.await("the recording", () -> Proc.isRecording(process.pid()));
    }

    static Command command(Object... arguments) {
      return Command.jfathom(arguments).without("JFATHOM_JAR");
    }

    Running process() {
      return process;
    }

    /** Known after {@link #stop}, and includes the writing of the profile. */
    double peakMegabytes() {
      return peakMegabytes;
    }

    @Override
    public long stop() {
      notePeak();
      process.signal("TERM");
      process.await("the exit", () -> !notePeak());
      process.finish().succeeded();
      return written().total();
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
    private static final Path LIBRARY = Project.BUILD.resolve("libasyncProfiler.so");
    private static final String TO_FILE = "collapsed,file=" + OUTPUT;

    private final int target;
    private final String options;

    Async(int target, Duration interval, String... options) {
      this.target = target;
      this.options = String.join(",", options);
      tell(start(interval));
    }

    /** Records from the JVM's start to its exit. */
    static String launchFlag(Duration interval) {
      return "-agentpath:" + LIBRARY + "=" + start(interval) + "," + TO_FILE;
    }

    static void unpack() throws IOException {
      String cpu = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
      String resource = "/linux-" + cpu + "/" + LIBRARY.getFileName();
      try (InputStream in = requireNonNull(Async.class.getResourceAsStream(resource), resource)) {
        Files.copy(in, LIBRARY, REPLACE_EXISTING);
      }
    }

    @Override
    public long stop() {
      tell("stop," + TO_FILE);
      return written().total();
    }

    private static String start(Duration interval) {
      return "start,event=cpu,interval=" + interval.toNanos();
    }

    private void tell(String command) {
      jcmd(
          target,
          "return code: 0",
          "JVMTI.agent_load",
          LIBRARY,
          '"' + command + "," + options + '"');
    }
  }
}
