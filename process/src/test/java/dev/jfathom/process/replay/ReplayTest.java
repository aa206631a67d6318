package dev.jfathom.process.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.FixtureBytes;
import dev.jfathom.process.testing.TopFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The committed fixtures give their expected stacks, with no target and none of its files. */
@Execution(ExecutionMode.CONCURRENT)
class ReplayTest {
  private static final long CODE_CACHE_SIZE = 240 << 20;
  private static final Pattern PRIVATE =
      Pattern.compile("(?<!\\w)/(home|root|tmp|usr|opt|work)/[ -~]*|(PATH|HOME|USER|PWD)=[ -~]*");

  @ParameterizedTest
  @MethodSource(Committed.FILES)
  void eachStackIsTheExpectedText(Path file) throws IOException {
    StringBuilder reports = new StringBuilder();
    for (Fixture fixture : FixtureFile.read(file)) {
      Replay replay = new Replay(fixture, true);
      reports.append(replay.report());
      assertThat(replay.unrecorded())
          .as("what %s lacks; run scripts/record-fixtures if the walk needs it", fixture)
          .isEmpty();
    }

    assertThat(reports.toString()).isEqualTo(Files.readString(Committed.expectedFor(file)));
  }

  @ParameterizedTest
  @FieldSource("dev.jfathom.process.testing.Committed#RELEASES")
  void eachJdkHasATrueStackOfEveryKind(int release) {
    assertEveryKindIsTrue(Committed.fileOf(release), release);
  }

  @ParameterizedTest
  @FieldSource("dev.jfathom.process.testing.Committed#AARCH64_RELEASES")
  void eachJdkForAarch64HasATrueStackOfEveryKind(int release) {
    assertEveryKindIsTrue(Committed.onAarch64(Committed.fileOf(release)), release);
  }

  @Test
  void i386HasATrueStackOfEveryKind() {
    assertEveryKindIsTrue(Committed.I386_FILE, 17);
  }

  @Test
  void onArm32AWaitingThreadHasItsJavaStackAndARunningOneSaysWhyNot() {
    assertThat(FixtureFile.read(Committed.ARM32_JVM_FILE))
        .map(fixture -> new Replay(fixture, true).report())
        .satisfiesExactly(
            sleeper -> assertThat(sleeper).containsSubsequence("Waits.sleep", "[complete]"),
            parker -> assertThat(parker).containsSubsequence("Waits.park", "[complete]"),
            blocked -> assertThat(blocked).containsSubsequence("Waits.block", "[complete]"),
            reader -> assertThat(reader).containsSubsequence("[gap]", "Waits.read", "Thread.run"),
            spinner -> assertThat(spinner).contains("unsupported").doesNotContain("Waits"));
  }

  /** Otherwise no fixture would show that signatures are cut off. */
  @Test
  void javaCodeHasSignedReturnAddressesOnAarch64() {
    Fixture fixture =
        FixtureFile.read(Committed.onAarch64(Committed.fileOf(25))).stream()
            .filter(each -> TopFrame.named(each.name()) == TopFrame.C1)
            .findAny()
            .orElseThrow();
    StackSnapshot snapshot = fixture.snapshot();
    long mask = fixture.architecture().codeAddressMask(snapshot.registers().sp());

    assertThat(LongStream.range(0, fixture.stackLength() / Long.BYTES).boxed())
        .map(index -> snapshot.word(snapshot.stackStart() + index * Long.BYTES))
        .filteredOn(word -> Math.abs((word & mask) - snapshot.registers().pc()) < CODE_CACHE_SIZE)
        .anyMatch(word -> (word & ~mask) != 0);
  }

  private static void assertEveryKindIsTrue(Path file, int release) {
    List<Fixture> fixtures = FixtureFile.read(file);

    assertThat(fixtures)
        .map(each -> TopFrame.named(each.name()))
        .containsExactly(TopFrame.values());
    for (Fixture fixture : fixtures) {
      Replay replay = new Replay(fixture, true);
      NamedStack stack = replay.walk(fixture.snapshot());
      assertThat(replay.report()).contains(" on HotSpot " + release);
      assertThat(TopFrame.named(fixture.name()).isTrue(stack)).as(replay.report()).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.jfathom.process.testing.Committed#virtualFiles")
  void aVirtualThreadHasEveryLevelOnlyWithWhatWasSaved(Path file) {
    Fixture fixture = FixtureFile.read(file).getFirst();
    Replay replay = new Replay(fixture, false);
    StackSnapshot snapshot = fixture.snapshot();
    List<String> truth = new ArrayList<>(List.of("task"));
    IntStream.rangeClosed(1, 20).mapToObj("level%02d"::formatted).forEach(truth::add);
    truth.addAll(List.of("work", "burn"));

    NamedStack stack = replay.walk(snapshot);
    snapshot.saved().clear();

    assertThat(stack.isComplete()).isTrue();
    assertThat(stack.frames().reversed())
        .map(frame -> frame.routine().name())
        .endsWith(truth.toArray(String[]::new));
    assertThat(replay.walk(snapshot).stopReason()).isEqualTo(StopReason.FRAMES_IN_HEAP);
  }

  /** It lacks the code and the bytecodes by which inlined frames between safepoints are found. */
  @Test
  void aFixtureWithTooLittleOfItsTopMethodKeepsEveryOtherFrame() {
    Fixture fixture = FixtureFile.read(Committed.named("partial/jdk25-virtual")).getFirst();

    assertThat(new Replay(fixture, true).report())
        .contains(
            "\nmarker [inlined code]\ncompiled Virtual.work\ninlined Virtual.level20:101 @1\n")
        .endsWith("[complete]\n\n");
  }

  @ParameterizedTest
  @MethodSource(Committed.COMPLETE)
  void byDefaultTheWalkEndsAtAJavaFrame(Fixture fixture) {
    NamedStack full = new Replay(fixture, true).walk(fixture.snapshot());
    Replay replay = new Replay(fixture, false);

    NamedStack stack = replay.walk(fixture.snapshot());

    assertThat(replay.unrecorded()).isEmpty();
    assertThat(stack.isComplete()).isTrue();
    assertThat(full.frames()).startsWith(stack.frames().toArray(Frame[]::new));
    assertThat(stack.frames().getLast().isJava())
        .isEqualTo(full.frames().stream().anyMatch(Frame::isJava));
  }

  @ParameterizedTest
  @MethodSource(Committed.FILES)
  void noPathOrEnvironmentIsCommitted(Path file) throws IOException {
    String content = new String(FixtureBytes.unpack(file), ISO_8859_1);

    assertThat(content).contains("libc.so");
    assertThat(PRIVATE.matcher(content).results().map(MatchResult::group)).isEmpty();
  }
}
