package dev.jfathom.formats.html;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.view.FrameNames;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.text.ClosingSummary;
import dev.jfathom.formats.text.Figures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.json.JsonFactory;

/** Writes the JSON that the viewer's {@code profile.js} describes and reads. */
final class PageData {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .characterEscapes(new ScriptElementEscapes())
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  /** What one box stands for: a routine on any line, in any tier. */
  private record Method(String name, String library, String sourceFile) {}

  private final Profile profile;
  private final ViewOptions options;
  private final View view;
  private final JsonGenerator json;

  private PageData(Profile profile, ViewOptions options, JsonGenerator json) {
    this.profile = profile;
    this.options = options;
    this.json = json;
    view = View.detailed(profile, options);
  }

  static void write(Profile profile, ViewOptions options, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out)) {
      PageData data = new PageData(profile, options, json);
      json.writeStartObject();
      data.header();
      data.settings();
      data.frames();
      data.stacks();
      data.threads();
      data.samples();
      json.writeEndObject();
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  private void header() {
    RecordingInfo info = profile.info();
    Quality quality = Quality.of(profile);
    json.writeObjectPropertyStart("header");
    json.writeStringProperty("title", SafeText.of(options.titleFor(info)));
    json.writeName("subject");
    strings(
        SafeText.of(info.program()),
        "pid " + info.pid(),
        SafeText.of(info.runtime()),
        Figures.time(info.duration()));
    json.writeNumberProperty("startMillis", info.start().toEpochMilli());
    json.writeNumberProperty("leftOut", view.samplesLeftOut());
    json.writeArrayPropertyStart("facts");
    for (ClosingSummary.Fact fact : ClosingSummary.facts(quality, info)) {
      strings(fact.label(), fact.text());
    }
    json.writeEndArray();
    json.writeName("notes");
    strings(ClosingSummary.notes(quality, info).toArray(String[]::new));
    json.writeEndObject();
  }

  private void settings() {
    json.writeObjectPropertyStart("settings");
    json.writeNumberProperty("intervalNanos", profile.event().interval());
    json.writeBooleanProperty("total", options.total());
    json.writeBooleanProperty("reverse", options.reverse());
    json.writeNumberProperty("minWidthPercent", options.minWidth());
    json.writeEndObject();
  }

  private void frames() throws IOException {
    int count = view.frames().size();
    BitSet threadFrames = threadFrames();
    Map<Method, Integer> methods = new LinkedHashMap<>();
    Map<String, Integer> kinds = new LinkedHashMap<>();
    column("frameMethods", count, id -> number(methods, method(view.frames().get(id))));
    column(
        "frameKinds",
        count,
        id -> number(kinds, threadFrames.get(id) ? "thread" : kind(view.frames().get(id))));
    column("frameLines", count, id -> view.frames().get(id).line());
    json.writeName("kinds");
    strings(kinds.keySet().toArray(String[]::new));
    json.writeArrayPropertyStart("methods");
    for (Method method : methods.keySet()) {
      strings(method.name(), method.library(), method.sourceFile());
    }
    json.writeEndArray();
  }

  private void stacks() throws IOException {
    StackTable stacks = view.stacks();
    column("stackFrames", stacks.size(), stacks::frame);
    column("stackParentDistances", stacks.size(), stack -> stack - stacks.parent(stack));
  }

  private void threads() {
    json.writeArrayPropertyStart("threads");
    for (ProfiledThread thread : profile.threads()) {
      json.writeStartObject();
      json.writeStringProperty("name", SafeText.of(thread.name()));
      json.writeNumberProperty("tid", thread.tid());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void samples() throws IOException {
    Samples samples = profile.samples();
    int[] rows =
        IntStream.range(0, samples.size())
            .filter(row -> view.stackOfRow(row) != View.LEFT_OUT)
            .toArray();
    column("sampleStacks", rows.length, at -> view.stackOfRow(rows[at]));
    column("sampleCounts", rows.length, at -> samples.count(rows[at]));
    column("sampleThreads", rows.length, at -> samples.thread(rows[at]));
    column(
        "sampleMillisSteps",
        rows.length,
        at -> (int) (millis(rows[at]) - (at == 0 ? 0 : millis(rows[at - 1]))));
  }

  private long millis(int row) {
    return TimeUnit.NANOSECONDS.toMillis(profile.samples().timeNanos(row));
  }

  private BitSet threadFrames() {
    BitSet frames = new BitSet();
    StackTable stacks = view.stacks();
    for (int stack = 1; options.threads() && stack < stacks.size(); stack++) {
      if (stacks.parent(stack) == StackTable.EMPTY) {
        frames.set(stacks.frame(stack));
      }
    }
    return frames;
  }

  private Method method(Frame frame) {
    return new Method(
        frame.kind() == FrameKind.KERNEL
            ? FrameNames.full(frame, options)
            : FrameNames.routine(frame, options),
        frame.kind().isJava() ? "" : SafeText.of(frame.routine().owner()),
        SafeText.of(frame.routine().sourceFile()));
  }

  private static String kind(Frame frame) {
    return frame.kind().name().toLowerCase(Locale.ROOT);
  }

  private static <T> int number(Map<T, Integer> numbers, T value) {
    return numbers.computeIfAbsent(value, _ -> numbers.size());
  }

  private void strings(String... strings) {
    json.writeArray(strings, 0, strings.length);
  }

  /** Little-endian 32-bit integers, deflated, in base 64. */
  private void column(String name, int length, IntUnaryOperator valueAt) throws IOException {
    ByteBuffer values = ByteBuffer.allocate(length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int at = 0; at < length; at++) {
      values.putInt(valueAt.applyAsInt(at));
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream deflating = new DeflaterOutputStream(packed)) {
      deflating.write(values.array());
    }
    json.writeBinaryProperty(name, packed.toByteArray());
  }

  /** Inside a script element, only a less-than sign can start markup. */
  private static final class ScriptElementEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] escapes = standardAsciiEscapesForJSON();
      escapes['<'] = ESCAPE_STANDARD;
      return escapes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
