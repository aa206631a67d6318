package dev.jfathom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static picocli.CommandLine.populateCommand;

import dev.jfathom.cli.flags.CaptureFlags;
import dev.jfathom.cli.flags.OutputFlags;
import dev.jfathom.cli.flags.ViewFlags;
import dev.jfathom.cli.output.Outputs;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.recorder.RecordingOptions;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class FlagsTest {
  @ParameterizedTest
  @CsvSource({"30, PT30S", "0.5, PT0.5S", "250ms, PT0.25S", "2m, PT2M", "1.5H, PT1H30M", "1d, P1D"})
  void durationIsSecondsIfBare(String text, Duration expected) {
    assertThat(capture("-d", text).duration()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1000000, 1000000", "500us, 500000", "1ms, 1000000", "1s, 1000000000"})
  void intervalIsNanosecondsIfBare(String text, long nanos) {
    assertThat(capture("-i", text).events().getFirst().interval()).isEqualTo(nanos);
  }

  @Test
  void aBinaryFormatIsKeptOffStderr() {
    OutputFlags flags = CommandLine.populateCommand(new OutputFlags(), "-o", "pprof");
    assertThatThrownBy(() -> flags.requests(Outputs.STDERR)).hasMessageContaining("-f");
  }

  @ParameterizedTest
  @CsvSource({
    "-f a.jfr -f a.html -o summary -f -,                Jfr Html Text",
    "-o collapsed -f a.jfr -f a.txt -f a.json,          Jfr Collapsed Collapsed",
    "-f a.jfr -o collapsed -f a.txt -o flat -f -,       Jfr Collapsed Text",
    "-f a -o jfr -f b.html -o flamegraph -f c -o flat,  Jfr Html Text",
    "-o jfr -f a.jfr -f b.JFR,                          Jfr Jfr",
    "-o flat -o collapsed -f a.html,                    Collapsed"
  })
  void eachOutputGetsItsOwnFormat(String line, String writers) {
    assertThat(requests(line))
        .extracting(request -> request.writer().getClass().getSimpleName().replace("Writer", ""))
        .containsExactly(writers.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({
    "-f a.jfr -f a.html -o summary,          contradicts the extension of a.jfr",
    "-f a.jfr -o flat -o collapsed -f -,     contradicts the extension of a.jfr",
    "-o flat -f a -f b -o collapsed -f c,    not clear which -f",
    "-f a.jfr -f a.html -o nonsense,         is not supported"
  })
  void aFormatThatFitsNoOutputIsRefused(String line, String problem) {
    assertThatThrownBy(() -> requests(line)).hasMessageContaining(problem);
  }

  @Test
  void captureSwitches() {
    assertThat(capture("--precise").precise()).isTrue();
    assertThat(capture("--precise").fullStack()).isFalse();
    assertThat(capture("--full-stack").fullStack()).isTrue();
    assertThat(capture("--full-stack").precise()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "-t, threads, true", "-s, simpleNames, true", "-g, signatures, true", "-a, annotate, true",
    "-l, libraries, true", "--dot, dotted, true", "--lines, lines, true",
        "--physical, physical, true",
    "--total, total, true", "--reverse, reverse, true", "-I=a*, include, [a*]",
        "-X=*b, exclude, [*b]",
    "-j=3, maxDepth, 3", "--minwidth=0.5, minWidth, 0.5", "--title=T, title, T"
  })
  void viewFlagSetsItsOptionAndNoOther(String flag, String option, String value)
      throws ReflectiveOperationException {
    ViewOptions view = populateCommand(new ViewFlags(), flag).options();

    assertThat(view.toString()).contains(option + "=" + value);
    for (RecordComponent other : ViewOptions.class.getRecordComponents()) {
      if (!other.getName().equals(option)) {
        assertThat(other.getAccessor().invoke(view))
            .isEqualTo(other.getAccessor().invoke(ViewOptions.DEFAULT));
      }
    }
  }

  @Test
  void aLoopNeedsATimeInEachNameAndAPeriodInRange() {
    for (String line :
        List.of("--loop 1h -f a-%t.jfr -f b.html NoSuchJvm", "--loop 999ms NoSuchJvm")) {
      assertThat(Main.run(line.split(" ", -1))).isEqualTo(CommandLine.ExitCode.USAGE);
    }
  }

  @Test
  void helpAndReferenceNameEveryOption() throws IOException {
    CommandLine parser = new CommandLine(new RecordCommand(List.of()));
    var names = parser.getCommandSpec().optionsMap().keySet();

    assertThat(parser.getUsageMessage()).contains(names).contains("%p is the pid");
    assertThat(Files.readString(Path.of("../docs/reference/commands.md")))
        .contains(names.stream().map(name -> "`" + name).toList());
  }

  private static List<Outputs.Request> requests(String line) {
    return populateCommand(new OutputFlags(), line.split(" ", -1)).requests(Outputs.STDOUT);
  }

  private static RecordingOptions capture(String... arguments) {
    return populateCommand(new CaptureFlags(), arguments).options();
  }
}
