package dev.jfathom.cli.output;

import static dev.jfathom.cli.output.LongRecording.ROWS_PER_SLICE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfileBuilder;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.ProfileReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long recording to formats that are written only at the end. */
class FlatMemoryTest {
  /** Enough for the rows to reach the spool's file. */
  private static final int SLICES = 6;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsRetainedDoesNotGrowWithTheSamples(boolean toFile) throws IllegalAccessException {
    String file = toFile ? folder + "/p.html" : "/dev/null";
    try (Outputs outputs = LongRecording.open(List.of(request(file, "html")), folder)) {
      LongRecording.slices(0, SLICES).forEach(outputs::append);
      long before = retainedBytes(outputs);
      LongRecording.slices(SLICES, SLICES + 20).forEach(outputs::append);

      assertThat(before).isGreaterThan(ROWS_PER_SLICE);
      assertThat(retainedBytes(outputs) - before).isLessThan(20 * ROWS_PER_SLICE / 10);
      outputs.finish();
    }
  }

  @Test
  void aRecordingToAStreamIsSlicedToo() {
    List<Outputs.Request> stream = List.of(request("/dev/null", "summary"));
    for (Duration period : Arrays.asList(null, Duration.ofHours(1))) {
      try (Delivery delivery = new Delivery(stream, ViewOptions.DEFAULT, period, folder)) {
        assertThat(delivery.firstSliceLength()).hasSeconds(30);
        assertThat(delivery.sliceLength()).hasSeconds(30);
      }
    }
  }

  @Test
  void everyFormatIsTheSameAsFromMemory() throws IOException {
    List<Outputs.Request> requests =
        LongRecording.FORMATS.stream().map(name -> request(folder + "/" + name, name)).toList();
    try (Outputs outputs = LongRecording.open(requests, folder)) {
      LongRecording.slices(0, SLICES).forEach(outputs::append);
      outputs.finish();
    }

    assertThat(folder.toFile().list()).hasSameElementsAs(LongRecording.FORMATS);
    Profile whole = inMemory();
    for (String format : LongRecording.FORMATS) {
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      OutputFormat.named(format).write(whole, ViewOptions.DEFAULT, expected);
      assertThat(folder.resolve(format)).hasBinaryContent(expected.toByteArray());
    }
  }

  @Test
  void aFailedOutputIsRescuedWithEverySampleAndItsTime() {
    try (Outputs outputs = LongRecording.open(List.of(request("/dev/full", "collapsed")), folder)) {
      LongRecording.slices(0, SLICES).forEach(outputs::append);
      outputs.finish();
    }

    assertThat(folder.toFile().listFiles())
        .singleElement()
        .satisfies(file ->
            assertThat(times(ProfileReader.read(file.toPath()))).isEqualTo(times(inMemory())));
  }

  /** The rows alone would take 43 MB, and even a long for each would not fit. */
  @Test
  @Tag("external")
  @Tag("slow")
  void manySamplesAreWrittenToEveryFormatInASmallHeap() throws IOException, InterruptedException {
    Process jvm =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx16m",
                "-Xmn3m",
                "-cp",
                System.getProperty("java.class.path"),
                LongRecording.class.getName(),
                String.valueOf(1_500_000 / ROWS_PER_SLICE),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);

    assertThat(jvm.waitFor()).as(output).isZero();
  }

  private static Outputs.Request request(String file, String format) {
    return new Outputs.Request(file, OutputFormat.named(format));
  }

  private static Profile inMemory() {
    ProfileBuilder whole = ProfileBuilder.takeOver(LongRecording.slices(0, 1).toList().getFirst());
    LongRecording.slices(1, SLICES).forEach(whole::append);
    return whole.build();
  }

  private static long[] times(Profile profile) {
    Samples samples = profile.samples();
    long[] times = new long[samples.size()];
    Arrays.setAll(times, samples::timeNanos);
    return times;
  }

  private static long retainedBytes(Object root) throws IllegalAccessException {
    return retainedBytes(root, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** A lower bound: one byte for each object and for each element of an array. */
  private static long retainedBytes(@Nullable Object object, Set<Object> seen)
      throws IllegalAccessException {
    if (object == null || !seen.add(object)) {
      return 0;
    }
    long bytes = object.getClass().isArray() ? Array.getLength(object) : 1;
    Object[] elements =
        switch (object) {
          case Object[] array -> array;
          case Collection<?> collection -> collection.toArray();
          case Map<?, ?> map -> new Object[] {map.keySet(), map.values()};
          default -> new Object[0];
        };
    for (Object element : elements) {
      bytes += retainedBytes(element, seen);
    }
    for (Field field : object.getClass().getDeclaredFields()) {
      boolean isReference = !field.getType().isPrimitive();
      if (isReference && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
        bytes += retainedBytes(field.get(object), seen);
      }
    }
    return bytes;
  }
}
