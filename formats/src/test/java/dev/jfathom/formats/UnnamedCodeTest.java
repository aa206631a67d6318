package dev.jfathom.formats;

import static dev.jfathom.formats.TestProfile.inZlib;
import static dev.jfathom.formats.TestProfile.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.diff.Diff;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.jfr.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Native functions that have an address but no symbol. */
class UnnamedCodeTest {
  private final TestProfile profile =
      new TestProfile()
          .add(1, inZlib("", 0))
          .add(2, inZlib("", 0x3a40))
          .add(3, inZlib("", 0x4000))
          .add(4, inZlib("deflate", 0x3100));

  @Test
  void functionsAreToldApartByTheirOffsets() throws IOException {
    assertThat(collapsed(options()))
        .containsExactly("deflate 4", "libz.so.1 1", "libz.so.1+0x3a40 2", "libz.so.1+0x4000 3");
  }

  @Test
  void aFilterTakesTheLibraryOrOneFunction() throws IOException {
    assertThat(collapsed(options().include(List.of("libz.so.1"))))
        .containsExactly("libz.so.1 1", "libz.so.1+0x3a40 2", "libz.so.1+0x4000 3");
    assertThat(collapsed(options().include(List.of("libz.so.1+0x3a40"))))
        .containsExactly("libz.so.1+0x3a40 2");
  }

  @Test
  void aDiffMatchesUnnamedFunctionsByOffsetAndOthersByName() {
    Profile later =
        new TestProfile().add(2, inZlib("", 0x3a40)).add(4, inZlib("deflate", 0x3200)).build();

    Diff diff = Diff.of(profile.build(), later, ViewOptions.DEFAULT);

    assertThat(diff.methods())
        .map(method -> diff.name(method.frame()))
        .containsExactlyInAnyOrder("deflate", "libz.so.1", "libz.so.1+0x3a40", "libz.so.1+0x4000");
  }

  @Test
  void buildIdsAndAddressesComeBackFromJfr(@TempDir Path folder) throws IOException {
    FunctionAddress high = new FunctionAddress(new CodeSegment("", -4096, -1, 0), -2048);
    List<Frame> frames =
        List.of(
            inZlib("", 0),
            inZlib("", 0x3a40),
            inZlib("deflate", 0x3100),
            Frame.of(FrameKind.NATIVE, new Routine("[vdso]", "", "", "", high)));
    Profile stored = new TestProfile().add(1, frames.toArray(Frame[]::new)).build();

    Profile read = ProfileReader.read(Stored.file(folder, stored));

    assertThat(IntStream.range(0, read.frames().size()).mapToObj(read.frames()::get))
        .containsExactlyInAnyOrderElementsOf(frames);
  }

  private List<String> collapsed(ViewOptions.Builder options) throws IOException {
    return new String(profile.bytes("collapsed", options), UTF_8).lines().toList();
  }
}
