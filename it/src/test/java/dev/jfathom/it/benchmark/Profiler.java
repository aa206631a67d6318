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

/** A profiler attached to a running JVM, sampling its CPU time. */
interface Profiler extends AutoCloseable {
  Path OUTPUT = Project.BUILD.resolve("benchmark.collapsed");

  /** Stops, and returns how many real samples were taken. */
  long stop();

  @Override
  default void close() {}

  private static long samplesWritten() {
    return Collapsed.read(OUTPUT).where(stack -> !stack.has("[unsampled]")).total();
  }

  /** jfathom as users run it, built by its launcher. */
  final class Jfathom implements Profiler {
    private final Running process;
    private double peakMegabytes;

    Jfathom(int target, Duration interval) {
      process = command("-i", interval.toNanos(), "-f", OUTPUT, target).start();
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
      return samplesWritten();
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

    private final int target;

    Async(int target, Duration interval) {
      this.target = target;
      tell("start,event=cpu,interval=" + interval.toNanos());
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
      tell("stop,collapsed,file=" + OUTPUT);
      return samplesWritten();
    }

    private void tell(String command) {
      Path jcmd = Jdk.current().home().resolve("bin/jcmd");
      String answer =
          Command.of(jcmd, target, "JVMTI.agent_load", LIBRARY, '"' + command + '"').run().stdout();
      if (!answer.contains("return code: 0")) {
        throw new IllegalStateException("async-profiler refused '" + command + "': " + answer);
      }
    }
  }
}
