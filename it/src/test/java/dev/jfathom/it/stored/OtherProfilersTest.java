package dev.jfathom.it.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.core.profile.Extent;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.text.FindingWords;
import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import one.convert.Arguments;
import one.convert.JfrToFlame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that the JDK and async-profiler have just recorded, against their own readers. */
class OtherProfilersTest {
  private static final String WORKLOAD = "Contended";
  private static final double SECONDS = 0.5;

  @TempDir Path folder;

  /** 11 has TLAB events, and 25 has allocation samples. */
  @ParameterizedTest
  @ValueSource(ints = {11, 25})
  void theJdksFile(int release) throws IOException {
    Path file = folder.resolve("jdk.jfr");
    String flag = "-XX:StartFlightRecording=settings=profile,filename=" + file;
    Command.of(Jdk.of(release).command(List.of(flag), WORKLOAD, SECONDS)).run().succeeded();
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);

    Profile profile = ProfileReader.read(file);
    assertThat(profile.info().program()).isEqualTo(WORKLOAD);
    assertThat(profile.info().runtime()).contains("VM " + release);
    assertThat(profile.info().extent()).isEqualTo(new Extent(Extent.Start.LAUNCH, Extent.End.EXIT));
    assertThat(FindingWords.notes(profile.info())).isEmpty();
    assertThat(ours(file, "cpu", true).total())
        .isEqualTo(sum(events, "jdk.ExecutionSample", _ -> 10_000_000));
    assertThat(ours(file, "lock", true).total())
        .isCloseTo(
            sum(events, "jdk.JavaMonitorEnter", event -> event.getDuration().toNanos())
                + sum(events, "jdk.ThreadPark", event -> event.getDuration().toNanos()),
            within(1000L));
    assertThat(ours(file, "alloc", true).total())
        .isEqualTo(
            sum(events, "jdk.ObjectAllocationSample", event -> event.getLong("weight"))
                + sum(events, "jdk.ObjectAllocationInNewTLAB", event -> event.getLong("tlabSize"))
                + sum(
                    events,
                    "jdk.ObjectAllocationOutsideTLAB",
                    event -> event.getLong("allocationSize")));
    assertTruth(file);
  }

  @Test
  void asyncProfilersFile() throws IOException {
    AsyncProfiler.unpack();
    Path file = folder.resolve("async.jfr");
    String flag =
        "-agentpath:%s=start,event=itimer,wall=20ms,alloc=256k,lock=0,file=%s"
            .formatted(AsyncProfiler.LIBRARY, file);
    Command.of(Jdk.current().command(List.of(flag), WORKLOAD, SECONDS)).run().succeeded();

    for (String event : List.of("cpu", "wall", "alloc", "lock")) {
      boolean weighed = event.equals("alloc");
      assertThat(byThreadAndDepth(ours(file, event, weighed)))
          .as(event)
          .isNotEmpty()
          .isEqualTo(byThreadAndDepth(theirs(file, event, weighed)));
    }
    assertThat(ours(file, "wall", false).under("Contended.main", "Contended.allocate").total())
        .isPositive();
    assertTruth(file);
  }

  private static void assertTruth(Path file) throws IOException {
    assertThat(ours(file, "alloc", true).under("Contended.allocate", "byte[]_[i]").total())
        .isPositive();
    assertThat(ours(file, "lock", true).under("Contended.pass", "Contended$Gate_[i]").stacks())
        .isNotEmpty()
        .allMatch(stack -> stack.root().startsWith("[wait|er \"線程\" tid="));
  }

  private static Collapsed ours(Path file, String event, boolean total) throws IOException {
    Selection selection = new Selection(event, Selection.ALL.from(), Selection.ALL.to());
    ViewOptions options = ViewOptions.builder().threads(true).total(total).build();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named("collapsed")
        .write(ProfileReader.read(file, selection, _ -> {}), options, out);
    return Collapsed.parse(out.toString(UTF_8));
  }

  private Collapsed theirs(Path file, String event, boolean total) throws IOException {
    Path output = folder.resolve("theirs.collapsed");
    Arguments arguments = new Arguments("--" + event, "--threads", "-o", "collapsed");
    arguments.total = total;
    JfrToFlame.convert(file.toString(), output.toString(), arguments);
    // It leaves a semicolon in a thread's name as it is.
    return Collapsed.parse(Files.readString(output).replace("[wait;er", "[wait|er"));
  }

  /** The two spell tiers, hidden classes and unknown threads differently. */
  private static Map<String, Long> byThreadAndDepth(Collapsed profile) {
    return profile.stacks().stream()
        .collect(
            Collectors.toMap(
                stack ->
                    (stack.hasMatch("Contended.*") ? stack.root() : "") + stack.frames().size(),
                Collapsed.Stack::count,
                Long::sum));
  }

  private static long sum(
      List<RecordedEvent> events, String type, ToLongFunction<RecordedEvent> weight) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals(type))
        .mapToLong(weight)
        .sum();
  }
}
