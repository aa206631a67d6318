package dev.jfathom.it.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The names of a real JVM stay text in what is written, in a locale that knows only ASCII. */
class OddNamesTest {
  private static final String THREAD = "</script>\"';\\n\\u001b[2J\ud83d\ude00";
  private static final String METHOD = "OddNames$Spinner.a\"' b\\n\\u001bcls\ud83d\ude00";
  private static final String CONTROL = "[\\p{Cc}\ufffd&&[^\n]]";

  @TempDir static Path folder;

  @BeforeAll
  static void recordInEveryFormat() {
    List<String> outputs =
        Stream.of("txt", "collapsed", "pb.gz", "otlp", "speedscope.json")
            .map(extension -> "--file=odd." + extension)
            .toList();
    try (Running target = Workload.start(Jdk.current(), List.of(), "OddNames", 600)) {
      jfathom("-t", "-d", 1, "-i", "1ms", outputs, target.pid()).succeeded();
    }
  }

  @Test
  void inText() throws IOException {
    assertThat(read("odd.txt")).contains(THREAD, METHOD + "\n").doesNotContainPattern(CONTROL);
    assertThat(read("odd.collapsed"))
        .contains("[" + THREAD.replace(';', '|') + " tid=", ";" + METHOD)
        .doesNotContainPattern(CONTROL);
  }

  @Test
  void inPprof() {
    Machine.requireProgram("go");
    assertThat(Command.of("go", "tool", "pprof", "-traces", "odd.pb.gz").in(folder).run().stdout())
        .contains(THREAD, METHOD)
        .doesNotContainPattern(CONTROL);
  }

  @Test
  void inOtlpAndSpeedscope() throws IOException {
    assertThat(new String(Files.readAllBytes(folder.resolve("odd.otlp")), UTF_8))
        .contains(THREAD, METHOD);
    assertThat(read("odd.speedscope.json"))
        .contains("OddNames$Spinner.a\\\"' b\\\\n\\\\u001bcls")
        .doesNotContainPattern(CONTROL);
  }

  @Test
  void inADiffAndItsVerdict() throws IOException {
    Files.writeString(folder.resolve("plain.collapsed"), "Main.main 10\n");
    Result diff = jfathom("diff", "--fail-above", 5, "plain.collapsed", "odd.collapsed", "-oflat");
    assertThat(diff.stdout()).contains("appeared  " + METHOD + "\n");
    assertThat(diff.stdout() + diff.stderr()).doesNotContainPattern(CONTROL);
  }

  private static Result jfathom(Object... arguments) {
    return Command.jfathom(arguments).with("LC_ALL", "C").in(folder).run();
  }

  private static String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }
}
