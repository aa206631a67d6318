package dev.jfathom.formats;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static dev.jfathom.formats.TestProfile.toy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.dump.Safepoint;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.formats.dump.DumpJson;
import dev.jfathom.formats.dump.DumpText;
import dev.jfathom.formats.jfr.Stored;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Frames of a runtime that only the tests know. The slash in their owner is not a package
 * separator.
 */
class OtherRuntimeTest {
  private final Frame main = toy(FrameKind.INTERPRETED, "main", 3);
  private final Frame add = toy(FrameKind.COMPILED, "add", 9);
  private final TestProfile profile = new TestProfile().add(2, main, add);

  @Test
  void namesHaveTheRuntimesSeparators() throws IOException {
    assertThat(print("collapsed", options().dotted(true)))
        .isEqualTo("a/b\\Cart->main;a/b\\Cart->add 2\n");
    assertThat(print("collapsed", options().simpleNames(true).annotate(true)))
        .isEqualTo("Cart->main_[0];Cart->add_[j] 2\n");
    assertThat(print("text", options())).contains("a/b\\Cart->add");
  }

  @Test
  void framesComeBackFromJfr(@TempDir Path folder) throws IOException {
    List<Frame> frames =
        List.of(
            main,
            add,
            toy(FrameKind.UNKNOWN_TIER, "add", 1),
            Frame.of(main.runtime(), FrameKind.STUB, Routine.named("call")),
            java("add"));
    Profile stored = new TestProfile().add(1, frames.toArray(Frame[]::new)).build();

    Profile read = ProfileReader.read(Stored.file(folder, stored));

    assertThat(IntStream.range(0, read.frames().size()).mapToObj(read.frames()::get))
        .containsExactlyInAnyOrderElementsOf(frames);
  }

  @Test
  void aDumpPrintsThemAsMethods() throws IOException {
    List<StackFrame> frames = List.of(new StackFrame(add, 1, 2, false, List.of()));
    ThreadStack stack = new ThreadStack(frames, StopReason.ROOT, false, 0, 0);
    DumpedThread thread =
        new DumpedThread(new OsThread(7, 7, "main"), Capture.WAITING, null, stack, null, null);
    ThreadDump dump =
        new ThreadDump(
            7,
            "cart",
            "Toy 1",
            null,
            null,
            Safepoint.NONE,
            List.of(),
            List.of(),
            List.of(thread),
            List.of());
    DumpOptions everything = new DumpOptions(false, true, false);
    StringWriter text = new StringWriter();
    StringWriter json = new StringWriter();

    DumpText.write(dump, everything, text);
    DumpJson.write(dump, everything, json);

    assertThat(text.toString()).contains("\tat a/b\\Cart->add(cart.toy:9)\n");
    assertThat(json.toString())
        .contains(
            "\"kind\":\"compiled\",\"runtime\":\"Toy\",\"class\":\"a/b\\\\Cart\"", "\"line\":9");
  }

  private String print(String format, ViewOptions.Builder options) throws IOException {
    return new String(profile.bytes(format, options), UTF_8);
  }
}
