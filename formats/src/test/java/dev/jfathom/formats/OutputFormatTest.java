package dev.jfathom.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.collapsed.CollapsedWriter;
import dev.jfathom.formats.html.HtmlWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFormatTest {
  @Test
  void theExtensionPicksTheFormat() {
    assertThat(OutputFormat.forFile("out/%p.HTML")).isInstanceOf(HtmlWriter.class);
    assertThat(OutputFormat.forFile("a.collapsed")).isInstanceOf(CollapsedWriter.class);
    assertThat(OutputFormat.forFile("a.jfr.folded")).isInstanceOf(CollapsedWriter.class);
    assertThat(OutputFormat.forFile("a.html/profile")).isEqualTo(OutputFormat.summary());
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.pb", "a.json", "a.txt.gz", "a.svg"})
  void neverPutsTextUnderAnotherFormatsExtension(String file) {
    assertRefused(() -> OutputFormat.forFile(file), file, ".html, .collapsed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tree", "", "flat,", "flat,collapsed"})
  void refusesOtherNamesAndListsItsOwn(String name) {
    assertRefused(() -> OutputFormat.named(name), "'" + name + "'", OutputFormat.NAMES);
  }

  @ParameterizedTest
  @CsvSource({"a.pb.gz, pprof", "a.pprof, pprof", "a.otlp, otlp", "a.speedscope.json, speedscope"})
  void otherToolsExtensionsPickTheirFormats(String file, String format) throws IOException {
    TestProfile profile = TestProfile.everyEvent();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.forFile(file).write(profile.build(), ViewOptions.DEFAULT, out);
    assertThat(out.toByteArray()).isEqualTo(profile.bytes(format, TestProfile.options()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "-1", "ten", "99999999999"})
  void refusesBadLimits(String limit) {
    assertRefused(() -> OutputFormat.named("flat=" + limit), "'" + limit + "'", "flat=20");
  }

  @Test
  void refusesOptionsOutOfRange() {
    assertRefused(() -> ViewOptions.builder().maxDepth(0).build(), "-j");
    assertRefused(() -> ViewOptions.builder().minWidth(Double.NaN).build(), "--minwidth");
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatExceptionOfType(SetupException.class)
        .isThrownBy(call)
        .withMessageContainingAll(words);
  }
}
