package dev.jfathom.it.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input gets one line, and nothing is launched, made or lost. */
class BadInputTest {
  /** Above the kernel's highest pid. */
  private static final int NO_SUCH_PID = 4_194_305;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | record                                      | nothing to profile
          2 | --                                          | nothing to profile
          2 | java Main                                   | put -- before a command
          2 | java -jar app.jar                           | put -- before a command
          2 | Main -- touch ran                           | one target too many
          2 | --nonsense -- touch ran                     | --nonsense
          2 | start 4242                                  | in the background
          2 | stop                                        | Ctrl-C or kill
          2 | recrod 4242                                 | is not a jfathom command
          2 | -o collapsed dump 4242                      | put it before the options
          2 | dump                                        | (see jfathom dump --help)
          2 | top --nonsense 4242                         | (see jfathom top --help)
          2 | --cstack vm -- touch ran                    | always unwound
          2 | -e Main.run -- touch ran                    | Java method
          2 | -d soon -- touch ran                        | is not a time
          2 | -d 0 -- touch ran                           | duration is out of range
          2 | -d 99999999999999999999d -- touch ran       | duration is out of range
          2 | -i 10 -- touch ran                          | interval is out of range
          1 | -e non-sense -- touch ran                   | jfathom list
          2 | --engine nonsense -- touch ran              | use auto, bpf, perf or stop
          2 | -o nonsense -- touch ran                    | collapsed
          2 | -j 0 -- touch ran                           | give -j 1 or more
          1 | -f good.html -f missing/p.html -- touch ran | cannot write missing/p.html
          1 | -f . -- touch ran                           | is a folder
          1 | -f p.html -- no-such-program                | no-such-program
          1 | -f p.html no.such.MainClass                 | no.such.MainClass
          """)
  void isRefused(int status, String arguments, String message) {
    Result result = Command.jfathom(List.of(arguments.split(" "))).in(folder).run();

    assertThat(result.refusal(status)).contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theWordHelpIsNoTarget() {
    assertThat(Command.jfathom("help").run().stdout()).startsWith("Usage: jfathom [record]");
    assertThat(Command.jfathom("help", "dump").run().stdout()).startsWith("Usage: jfathom dump");
  }

  @Test
  void noSuchProcessKeepsTheExistingFile() throws IOException {
    Path file = Files.writeString(folder.resolve("p.html"), "earlier");

    Result result = Command.jfathom("-f", file, NO_SUCH_PID).run();

    assertThat(result.refusal(1)).contains("" + NO_SUCH_PID);
    assertThat(file).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactly("p.html");
  }

  @Test
  void anotherKindOfJvmIsRefusedWithTheNameThatItLacks(@TempDir Path built) {
    Machine.requireProgram("gcc");
    Path library = built.resolve("libjvm.so");
    Command.of("gcc", "-shared", "-fPIC", "-xc", "-o", library, "-")
        .run("int JNI_CreateJavaVM(void) { return 0; }")
        .succeeded();

    try (Running target = Command.of("cat").with("LD_PRELOAD", library).start()) {
      target.type("ready\n");
      target.awaitStdout("ready");

      assertThat(Command.jfathom(target.pid()).run().refusal(1))
          .contains("unsupported JVM", "gHotSpotVMStruct", "HotSpot 8 to 25");
    }
  }
}
