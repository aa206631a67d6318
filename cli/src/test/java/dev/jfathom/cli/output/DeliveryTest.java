package dev.jfathom.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.ProfileReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeliveryTest {
  private static final ProfileWriter BUGGY =
      (_, _, out) -> {
        out.write('<');
        throw new StackOverflowError();
      };

  /** Later than the time in the first file's name, which is the current time. */
  private final Instant start = Instant.now().plus(Duration.ofDays(1));

  @TempDir Path folder;
  @TempDir Path rescued;

  @Test
  void eachPeriodHasItsOwnSlicesInEveryFormat() {
    Duration period = Duration.ofSeconds(11);
    try (Delivery delivery = delivery(period, request("%t.jfr"), request("%t.collapsed"))) {
      Duration length = delivery.sliceLength();
      for (int number = 0; number < 7; number++) {
        delivery.accept(slice(number, length));
      }
      assertThat(delivery.finish(slice(7, length))).isZero();
      assertThat(delivery.recorded()).isEqualTo(length.multipliedBy(8));
    }
    assertThat(samples(".jfr")).containsExactly(0b111L, 0b111_000L, 0b11_000_000L);
    assertThat(samples(".collapsed")).isEqualTo(samples(".jfr"));
  }

  @Test
  void anOutputThatFailsStopsNoOther() {
    Outputs.Request full = new Outputs.Request("/dev/full", OutputFormat.named("jfr"));
    try (Delivery delivery = delivery(null, full, request("whole.collapsed"))) {
      delivery.accept(slice(0, delivery.sliceLength()));
      assertThat(delivery.finish(slice(1, delivery.sliceLength()))).isEqualTo(1);
      assertThat(delivery.isStuck()).isFalse();
    }
    assertThat(samples(".collapsed")).containsExactly(0b11L);

    try (Delivery delivery = delivery(null, full)) {
      delivery.accept(slice(0, delivery.sliceLength()));
      assertThat(delivery.finish(slice(1, delivery.sliceLength()))).isEqualTo(1);
      assertThat(delivery.isStuck()).isTrue();
    }
  }

  @Test
  void anOutputThatBlocksHoldsUpNoSliceUntilTooManyWait() {
    CompletableFuture<Void> unblocked = new CompletableFuture<>();
    ProfileWriter blocking = (_, _, _) -> unblocked.join();
    Duration period = Duration.ofSeconds(1);
    try (Delivery delivery = delivery(period, new Outputs.Request(Outputs.STDERR, blocking))) {
      int accepted = 0;
      while (!delivery.isStuck()) {
        delivery.accept(slice(accepted++, period));
      }
      unblocked.complete(null);

      assertThat(accepted).isEqualTo(61);
      assertThat(delivery.finish(slice(accepted, period))).isEqualTo(1);
    }
  }

  @Test
  void aBugInAWriterLeavesTheWholeRecordingInThePartialFile() throws IOException {
    Path file = Files.writeString(folder.resolve("p.html"), "earlier");
    assertThat(deliverThreeSlices(new Outputs.Request(file.toString(), BUGGY))).isEqualTo(1);

    assertThat(file).hasContent("earlier");
    assertThat(samples(".partial")).containsExactly(0b111L);
    assertThat(rescued).isEmptyDirectory();
  }

  @Test
  void aFinishedFileLeavesNoBackup() {
    assertThat(deliverThreeSlices(request("p.collapsed"), request("p.html"))).isZero();

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("p.collapsed", "p.html");
    assertThat(samples(".collapsed")).containsExactly(0b111L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jfr", "collapsed", "buggy"})
  void whatAStreamDoesNotTakeIsSavedElsewhere(String format) {
    ProfileWriter writer = format.equals("buggy") ? BUGGY : OutputFormat.named(format);
    assertThat(deliverThreeSlices(new Outputs.Request("/dev/full", writer))).isEqualTo(1);

    assertThat(samples(rescued, ".jfr")).containsExactly(0b111L);
  }

  /** As when the recorded command is a build that cleans its output folder. */
  @ParameterizedTest
  @ValueSource(strings = {".jfr", ".collapsed"})
  void anOutputsFolderMayBeRemovedMeanwhile(String extension) throws IOException {
    Path build = Files.createDirectory(folder.resolve("build"));
    try (Delivery delivery = delivery(null, request("build/p" + extension))) {
      Files.delete(build.resolve("p" + extension + ".partial"));
      Files.delete(build);
      delivery.accept(slice(0, delivery.sliceLength()));
      assertThat(delivery.finish(slice(1, delivery.sliceLength()))).isZero();
    }
    assertThat(build.toFile().list()).hasSize(1);
    assertThat(samples(build, extension)).containsExactly(0b11L);
  }

  private int deliverThreeSlices(Outputs.Request... requests) {
    Duration length = Duration.ofSeconds(5);
    try (Delivery delivery = delivery(null, requests)) {
      delivery.accept(slice(0, length));
      delivery.accept(slice(1, length));
      return delivery.finish(slice(2, length));
    }
  }

  private Outputs.Request request(String name) {
    return new Outputs.Request(folder + "/" + name, OutputFormat.forFile(name));
  }

  private Delivery delivery(Duration period, Outputs.Request... requests) {
    return new Delivery(List.of(requests), ViewOptions.DEFAULT, period, rescued);
  }

  /**
   * Each slice has a different power of two as its sample count, so a sum identifies its slices.
   */
  private Profile slice(int number, Duration length) {
    FrameTable frames = new FrameTable();
    StackTable stacks = new StackTable();
    int frame = frames.intern(Frame.of(FrameKind.NATIVE, Routine.named("work")));
    Samples samples = new Samples();
    int count = 1 << (number % Byte.SIZE);
    samples.add(0, 0, stacks.push(StackTable.EMPTY, frame), count, count, ThreadState.RUNNING);
    return new Profile(
        RecordingInfo.unknown("App").withSpan(start.plus(length.multipliedBy(number)), length),
        frames,
        stacks,
        List.of(ProfiledThread.ALL),
        List.of(new Series(Event.UNKNOWN, samples)));
  }

  private List<Long> samples(String extension) {
    return samples(folder, extension);
  }

  private static List<Long> samples(Path folder, String extension) {
    return Stream.of(folder.toFile().listFiles((_, name) -> name.endsWith(extension)))
        .map(File::toPath)
        .sorted()
        .map(file -> Quality.of(ProfileReader.read(file)).samples())
        .toList();
  }
}
