package dev.jfathom.formats.jfr;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static dev.jfathom.formats.jfr.Stored.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.Tool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import one.convert.Arguments;
import one.convert.JfrToFlame;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmc.common.IMCFrame;
import org.openjdk.jmc.common.item.Aggregators;
import org.openjdk.jmc.common.item.IItem;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemIterable;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.unit.IQuantity;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.jdk.JdkAggregators;

/** Other projects' readers on our files. */
class ConsumersTest {
  private static final Path JFR = Path.of(System.getProperty("java.home"), "bin", "jfr");

  /** The two slices give the same ids to different stacks, which a reader must not mix up. */
  private static final Profile[] TWO_SLICES = {
    slice(0, "main", new TestProfile().add(3, java("run"), java(FrameKind.INLINED, "hot", 12))),
    slice(1, "main", new TestProfile().add(1, java("go"), java(FrameKind.INTERPRETED, "cold", 34)))
  };

  @TempDir Path folder;

  @Test
  @Tag("external")
  void jfrPrintShowsEveryEventAndNoControlCharacterOfAName() throws Exception {
    Path file = Stored.file(folder, TWO_SLICES[0], TWO_SLICES[1], Awkward.profile());

    String printed = jfr("print", "--stack-depth", "100", file.toString());

    assertThat(printed)
        .contains("app.App.hot(String) line: 12", "app.App.cold(String) line: 34")
        .contains("sampledThread = \"main\" (osThreadId = 1)", "formatVersion = 2")
        .contains("profiler.WallClockSample {", "jfathom.LockSample {")
        .contains("objectClass = java.lang.String[][]", "jdk.ObjectAllocationOutsideTLAB {")
        .doesNotContain("\u001b");
  }

  @Test
  @Tag("external")
  void jfrPrintShowsEachSampleUnderTheNameThatItsThreadHad() throws Exception {
    List<String> names = List.of("first", "second", "first", "third");
    Profile[] slices = new Profile[names.size()];
    Arrays.setAll(slices, at -> slice(at, names.get(at), new TestProfile().add(1, java("run"))));

    String printed = jfr("print", Stored.file(folder, slices).toString());

    assertThat(Pattern.compile("sampledThread = \"(\\w+)").matcher(printed).results())
        .extracting(found -> found.group(1))
        .isEqualTo(names);
  }

  @Test
  @Tag("external")
  void jfrViewRanksTheMethods() throws Exception {
    Frame other =
        Frame.of(FrameRuntime.JAVA, FrameKind.COMPILED, new Routine("app/Other", "hot", "()V", ""));
    TestProfile third = new TestProfile().add(1, other).add(5, java("hot"));
    Path file = Stored.file(folder, TWO_SLICES[0], TWO_SLICES[1], slice(2, "main", third));

    assertThat(jfr("view", "hot-methods", file.toString()))
        .containsPattern("app.App.hot\\(String\\) +8 +80.00%")
        .containsPattern("app.Other.hot\\(\\) +1 +10.00%")
        .containsPattern("app.App.cold\\(String\\) +1 +10.00%");
  }

  @Test
  @Tag("external")
  void jfrViewRanksAllocationsByClassAndSite() throws Exception {
    Frame small = TestProfile.ofClass(FrameKind.CLASS, "java.lang.String");
    Frame large = TestProfile.ofClass(FrameKind.CLASS_OUTSIDE_BUFFER, "long[]");
    TestProfile profile = new TestProfile().event(TestProfile.ALLOC);
    profile.addWeighing(2, 3000, java("parse"), small).addWeighing(1, 1000, java("grow"), large);
    String file = Stored.file(folder, profile.build()).toString();

    assertThat(jfr("view", "allocation-by-class", file))
        .containsPattern("java.lang.String +75.00%")
        .containsPattern("long\\[] +25.00%");
    assertThat(jfr("view", "allocation-by-site", file))
        .containsPattern("app.App.parse\\(String\\) +75.00%")
        .containsPattern("app.App.grow\\(String\\) +25.00%");
  }

  @Test
  void missionControlReadsThreadsFramesAndTimes() throws Exception {
    IItemCollection events = JfrLoaderToolkit.loadEvents(Stored.file(folder, TWO_SLICES).toFile());

    List<String> samples = new ArrayList<>();
    for (IItemIterable items : events.apply(ItemFilters.type("jdk.ExecutionSample"))) {
      for (IItem item : items) {
        var type = items.getType();
        IMCFrame top =
            JfrAttributes.EVENT_STACKTRACE.getAccessor(type).getMember(item).getFrames().getFirst();
        samples.add(
            "%s %s:%d %s at %d"
                .formatted(
                    JfrAttributes.EVENT_THREAD.getAccessor(type).getMember(item).getThreadName(),
                    top.getMethod().getMethodName(),
                    top.getFrameLineNumber(),
                    top.getType(),
                    JfrAttributes.END_TIME.getAccessor(type).getMember(item).longValue()));
      }
    }
    String hot = "main hot:12 INLINED at 0";
    assertThat(samples)
        .containsExactlyInAnyOrder(hot, hot, hot, "main cold:34 INTERPRETED at 5000000000");
  }

  @Test
  void missionControlReadsEveryKindOfEvent() throws Exception {
    Profile profile = TestProfile.everyEvent().build();
    IItemCollection events = JfrLoaderToolkit.loadEvents(Stored.file(folder, profile).toFile());
    IQuantity allocated = events.getAggregate(JdkAggregators.ALLOCATION_TOTAL);
    assertThat(allocated.longValue())
        .isEqualTo(Quality.of(only(profile, TestProfile.ALLOC)).weight());
    IQuantity waits =
        events.apply(ItemFilters.type("jdk.JavaMonitorEnter")).getAggregate(Aggregators.count());
    assertThat(waits.longValue()).isEqualTo(1);
  }

  @Test
  @Tag("external")
  void samplesOfLocksAreNotPassedOffAsTimedWaits() throws Exception {
    TestProfile sampled = new TestProfile().event(TestProfile.LOCK.withInterval(10_000_000));
    sampled.state(ThreadState.BLOCKED).add(21, java("enter"));
    sampled.state(ThreadState.PARKED).add(1, java("lock"));
    String file = Stored.file(folder, sampled.build()).toString();

    assertThat(jfr("view", "contention-by-site", file)).doesNotContain("app.App");
    assertThat(jfr("print", "--events", "jdk.JavaMonitorEnter,jdk.ThreadPark", file)).isBlank();
    assertThat(jfr("print", "--events", "jfathom.LockSample", file))
        .contains("app.App.enter", "samples = 21", "app.App.lock", "STATE_PARKED");
  }

  @Test
  void asyncProfilersConverterGivesOurCollapsedStacks() throws Exception {
    Profile profile = TestProfile.everyEvent().build();
    Path file = Stored.file(folder, profile);
    ViewOptions.Builder options = options().threads(true).annotate(true).lines(true);

    for (Event event : List.of(TestProfile.CPU, TestProfile.WALL)) {
      assertThat(converted(file, "--" + event.name(), "--threads", "--lines"))
          .isEqualTo(collapsed(only(profile, event), options));
    }
    assertThat(converted(file, "--alloc", "--threads", "--lines"))
        .isEqualTo(collapsed(only(profile, TestProfile.ALLOC), options));
    assertThat(converted(file, "--lock").values()).as("a wait is one event").containsExactly(1L);
    for (Event event : List.of(TestProfile.ALLOC, TestProfile.LOCK)) {
      assertThat(converted(file, "--" + event.name(), "--threads", "--lines", "--total"))
          .isEqualTo(collapsed(only(profile, event), options.total(true)));
    }
  }

  @Test
  void asyncProfilersConverterReadsSlicesAndHostileNames() throws Exception {
    assertThat(converted(Stored.file(folder, TWO_SLICES), "--lines"))
        .isEqualTo(
            Map.of(
                "app/App.run_[j];app/App.hot:12_[i]",
                3L,
                "app/App.go_[j];app/App.cold:34_[0]",
                1L));
    assertThat(converted(Stored.file(folder, Awkward.profile()), "--cpu", "--threads").keySet())
        .anyMatch(stack -> stack.startsWith("[" + TestProfile.HOSTILE_AS_TEXT + " tid=10];"));
  }

  private static String jfr(String... arguments) throws IOException, InterruptedException {
    return Tool.run(
        Stream.concat(
                Stream.of(JFR.toString(), "-J-Duser.language=en", "-J-Duser.country=US"),
                Stream.of(arguments))
            .toList());
  }

  private Map<String, Long> converted(Path file, String... flags) throws IOException {
    Path output = folder.resolve("converted.collapsed");
    Arguments arguments = new Arguments(flags);
    arguments.output = "collapsed";
    JfrToFlame.convert(file.toString(), output.toString(), arguments);
    return counts(Files.readString(output));
  }

  private static Map<String, Long> collapsed(Profile profile, ViewOptions.Builder options)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named("collapsed").write(profile, options.build(), out);
    assertThat(out.size()).isPositive();
    return counts(out.toString(StandardCharsets.UTF_8));
  }

  private static Map<String, Long> counts(String collapsed) {
    return collapsed
        .lines()
        .collect(
            Collectors.toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1))));
  }

  private static Profile only(Profile profile, Event event) {
    Series series =
        profile.series().stream().filter(one -> one.event().equals(event)).findAny().orElseThrow();
    return profile.only(series);
  }
}
