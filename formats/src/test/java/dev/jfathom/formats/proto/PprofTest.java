package dev.jfathom.formats.proto;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every file is judged by what Go's pprof prints of it. */
@Tag("external")
class PprofTest {
  @TempDir Path folder;

  private final TestProfile profile = TestProfile.everyEvent();

  @BeforeAll
  static void requireGo() throws Exception {
    Tool.require("go");
  }

  @Test
  void opensOnTheFirstEventWithInlinedFramesAndWholeNames() throws Exception {
    assertThat(pprof(profile, options(), "-top"))
        .startsWith("File: Demo")
        .contains(
            "Type: cpu",
            "Duration: 2.50s, Total samples = 100ms ( 4.00%)",
            "60ms 60.00% 60.00% 60ms 60.00% app.App.add (inline)",
            "10ms 10.00% 100% 70ms 70.00% app.App.work",
            "30ms 30.00% Queue<int>::pop",
            "Samples 10 (cpu every 10 ms");
  }

  @Test
  void everyEventHasItsColumns() throws Exception {
    assertThat(pprof(profile, options(), "-raw"))
        .contains(
            "PeriodType: cpu nanoseconds",
            "Period: 10000000",
            "samples/count cpu/nanoseconds[dflt] wall_samples/count wall/nanoseconds"
                + " contentions/count delay/nanoseconds alloc_samples/count alloc_space/bytes"
                + " page-faults_samples/count page-faults/count",
            "0 0 0 0 2 7000000 0 0 0 0:",
            "0 0 0 0 0 0 0 0 4 400:",
            "libjvm.so",
            "[kernel.kallsyms]");
    assertThat(pprof(profile, options(), "-top", "-alloc_space"))
        .contains("8.50MB 85.00% byte[]", "10MB 100% app.App.run");
  }

  @Test
  void linesAreInFilesUnderTheirPackage() throws Exception {
    assertThat(pprof(profile, options(), "-top", "-lines"))
        .contains(
            "app.App.add app/App.java:20 (inline)",
            "60ms 60.00% app.App.work app/App.java:10",
            "10ms 10.00% app.App.work app/App.java:11");
  }

  @Test
  void nativeFramesHaveTheirBuildIdAndAddress() throws Exception {
    TestProfile zlib =
        new TestProfile()
            .add(1, TestProfile.inZlib("deflate", 0x3100), TestProfile.inZlib("", 0x3a40));
    assertThat(pprof(zlib, options(), "-raw"))
        .contains(
            "0x3a40 M=2 libz.so.1+0x3a40 ",
            "0x3100 M=2 deflate ",
            "2: 0x3000/0x9000/0x2000 libz.so.1 c0ffee");
  }

  @Test
  void threadsAndStatesAreLabels() throws Exception {
    assertThat(pprof(profile, options(), "-top", "-tagfocus=thread=worker"))
        .contains("accounting for 30ms");
    assertThat(pprof(profile, options(), "-top", "-tagfocus=tid=^1$"))
        .contains("accounting for 70ms");
    assertThat(pprof(profile, options(), "-top", "-sample_index=wall", "-tagfocus=state=sleeping"))
        .contains("accounting for 150ms");
  }

  @Test
  void eachOfSeveralProcessesHasItsLabels() throws Exception {
    assertThat(pprof(TestProfile.threeProcesses(), options(), "-raw"))
        .contains(
            "pid:[4242] program:[Demo] runtime:[Java] thread:[main]",
            "pid:[20] program:[cart] runtime:[Toy] thread:[main]",
            "pid:[30] program:[gzip] thread:[main]");
  }

  @Test
  void theOptionsNameAndFilter() throws Exception {
    var options = options().simpleNames(true).annotate(true).exclude(List.of("futex"));
    assertThat(pprof(profile, options, "-top"))
        .contains(" App.work_[j]", " App.work_[1]", "of 70ms total");
  }

  @Test
  void aMarkerHasNothingInlinedInIt() throws Exception {
    TestProfile cut = new TestProfile().add(1, java("a"), java(FrameKind.INLINED, "b", 1));
    assertThat(pprof(cut, options().maxDepth(1), "-traces"))
        .contains("app.App.b\n [cut to depth 1]");
  }

  @Test
  void bareStacksHaveOneColumnAndNoTime() throws Exception {
    assertThat(pprof(new TestProfile().onlyStacks().add(7, java("a")), options(), "-raw"))
        .contains("\nsamples/count[dflt]\n 7:")
        .doesNotContain("Time:", "Duration:");
  }

  @Test
  void hostileNamesCannotSteerATerminal() throws Exception {
    assertThat(pprof(TestProfile.hostile(), options(), "-raw"))
        .contains("thread:[" + TestProfile.HOSTILE_AS_TEXT + "]")
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}\ufffd&&[^\n]]");
  }

  @Test
  void holdsTheDeepestStackAndNoStack() throws Exception {
    assertThat(pprof(TestProfile.deepest(), options(), "-top"))
        .contains("10ms 100% app.App.leaf", "10ms 100% app.App.recurse");
    assertThat(pprof(new TestProfile(), options(), "-raw")).contains("No samples: perhaps");
  }

  /** With runs of spaces as one. */
  private String pprof(TestProfile profile, ViewOptions.Builder options, String... flags)
      throws Exception {
    Path file = Files.write(folder.resolve("profile.pb.gz"), profile.bytes("pprof", options));
    List<String> command = new ArrayList<>(List.of("go", "tool", "pprof"));
    command.addAll(List.of(flags));
    command.add(file.toString());
    return Tool.run(command).replaceAll(" +", " ");
  }
}
