package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/** JFR's samplers of Java code and of native methods, with no other event. */
final class FlightRecorder implements Profiler {
  private static final Path SETTINGS = Project.BUILD.resolve("samples.jfc");
  private static final Path FILE = Project.BUILD.resolve("benchmark.jfr");
  private static final List<String> EVENTS =
      List.of("jdk.ExecutionSample", "jdk.NativeMethodSample");

  private final int target;

  FlightRecorder(int target, Duration interval) {
    this.target = target;
    Profiler.jcmd(target, "Started", "JFR.start", "name=samples", settings(interval));
  }

  static String launchFlag(Duration interval) {
    return "-XX:StartFlightRecording=" + settings(interval) + ",filename=" + FILE;
  }

  /** Writes the last recording in the collapsed format, with threads and cuts shown. */
  static void convert() {
    try {
      Files.write(
          OUTPUT,
          RecordingFile.readAllEvents(FILE).stream()
              .filter(event -> EVENTS.contains(event.getEventType().getName()))
              .map(FlightRecorder::collapse)
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public long stop() {
    Profiler.jcmd(target, "Stopped", "JFR.stop", "name=samples", "filename=" + FILE);
    convert();
    return Profiler.written().total();
  }

  private static String settings(Duration interval) {
    StringBuilder xml = new StringBuilder("<configuration version='2.0'>");
    for (String event : EVENTS) {
      xml.append("<event name='").append(event).append("'><setting name='enabled'>true</setting>");
      xml.append("<setting name='period'>").append(interval.toMillis()).append(" ms</setting>");
      xml.append("</event>");
    }
    try {
      return "settings=" + Files.writeString(SETTINGS, xml.append("</configuration>"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String collapse(RecordedEvent sample) {
    RecordedThread thread = sample.getThread("sampledThread");
    RecordedStackTrace stack = sample.getStackTrace();
    List<String> frames = new ArrayList<>();
    frames.add(
        thread == null
            ? "[no thread]"
            : "[" + thread.getJavaName() + " tid=" + thread.getOSThreadId() + "]");
    if (stack == null || stack.isTruncated()) {
      frames.add("[incomplete: cut]");
    }
    if (stack != null) {
      stack.getFrames().reversed().stream().map(FlightRecorder::name).forEach(frames::add);
    }
    return String.join(";", frames) + " 1";
  }

  private static String name(RecordedFrame frame) {
    RecordedMethod method = frame.getMethod();
    return method == null || method.getType() == null
        ? "[unknown_method]"
        : method.getType().getName().replace('.', '/') + "." + method.getName();
  }
}
