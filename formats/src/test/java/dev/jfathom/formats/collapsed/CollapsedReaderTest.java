package dev.jfathom.formats.collapsed;

import static dev.jfathom.formats.TestProfile.options;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.OutputFormat;
import dev.jfathom.formats.ProfileReader;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.text.ClosingSummary;
import dev.jfathom.formats.text.FindingWords;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollapsedReaderTest {
  private static final String CLEAN = "main;operator new 3\nmain;計算 😀 12\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "main;operator new 3\r\nmain;計算 😀 12\r\n",
        "main;operator new 3\rmain;計算 😀 12",
        "\n\nmain;operator new 3\n \t\nmain;計算 😀 12\n\n",
        "\ufeffmain;operator new 3\n\ufeffmain;計算 😀 12\n",
        " main;operator new\t3 \nmain;計算 😀   12\n",
        "# perf script, 15 samples\n#\n# samples 15\n#cpus 2\nmain;operator new 3\nmain;計算 😀 12\n",
        "main;operator new 3.00\nmain;計算 😀 1.2e+01\n",
        "main;計算 😀; 10\nmain;operator new; 3\nmain;never 0\nmain;計算 😀 2\n"
      })
  void filesAsPeopleHaveThemReadAsCleanOnes(String text) throws IOException {
    assertThat(rewritten(text, options())).isEqualTo(CLEAN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          main;work          | 'main;work' is not a stack followed by a space and a count
          12                 | '12' is not a stack
          main;work -1       | 'main;work -1' is not a stack
          main;work 1,5      | 'main;work 1,5' is not a stack
          main;;work 1       | frame 2 has no name
          ; 1                | frame 1 has no name
          a 99999999999999999 | limit of 10^16
          """)
  void anythingElseGetsItsLineAndItsCause(String line, String cause) {
    assertRefused(("a 1\r\n\r\n" + line + "\r\n").getBytes(UTF_8), "line 3: ", cause);
  }

  @Test
  void otherEncodingsAndEmptyFilesAreRefused() {
    assertRefused("a 1\ncafé 2\n".getBytes(ISO_8859_1), "line 2", "not UTF-8");
    assertRefused(CLEAN.getBytes(UTF_16), "line 1", "saved as UTF-8");
    assertRefused(new byte[0], "no samples");
    assertRefused("\u001b[2J".getBytes(UTF_8), "'\\u001b[2J'");
  }

  @Test
  void limitsAreRefusedBeforeTheFileIsRead() throws IOException {
    Path file = folder.resolve("large");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(5L << 30);
      assertThatThrownBy(() -> ProfileReader.read(file)).hasMessageContaining("limited to 4 GiB");
      sparse.setLength(1L << 30);
      assertThatThrownBy(() -> ProfileReader.read(file)).hasMessageContaining("limit of 64 MiB");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[pool 1 tid=7];[guessed];app/App.run(Ljava/lang/String|)V:12_[0];App.<init>()V_[i] 1\n",
        "[tid=7];libjvm.so`os::read(int);libz.so.1;inflate.cold;Thread.run;do_read_[k]"
            + " 9000000000\n",
        "[all threads];/usr/lib/a.b;run (app/Main.py:7);net/http.(*conn).serve;[unknown] 1\n",
        "[all threads];#pool;[libc-2.31.so];f.part.0.cold;main.(*Server).Serve;[anon.JIT.7] 1\n",
        "[all threads];a;[JIT.map];LazyCompile:*f a.b.js:1_[j];System.Core!App.Main.Run 1\n",
        "[a tid=1];A.a_[j];byte[]_[k] 1\n[b tid=1];A.a_[1];java.lang.String_[i] 2\n"
      })
  void framesPrintAsTheyWereRead(String text) throws IOException {
    var all = options().threads(true).annotate(true).signatures(true).lines(true).libraries(true);
    assertThat(rewritten(text.replace("[all threads];", ""), all)).isEqualTo(text);
  }

  @Test
  void fractionsKeepTheirProportions() throws IOException {
    String text = "a 1.5\nb 0.25\nc 3\n";

    assertThat(rewritten(text, options())).isEqualTo("a 150\nb 25\nc 300\n");
    assertThat(FindingWords.notes(read(text.getBytes(UTF_8)).info()))
        .containsExactly("Some counts have fractions, so all were multiplied by 100.");
  }

  @Test
  void twoCountsAreBeforeAndAfter() throws IOException {
    String text = "a;b 3 5\na;Thread 1 2 0\n";
    Selection before = new Selection("before", Selection.ALL.from(), Selection.ALL.to());

    assertThat(rewritten(text, options())).isEqualTo("a;b 5\n");
    assertThat(written(ProfileReader.read(folder.resolve("in.txt"), before, _ -> {}), options()))
        .isEqualTo("a;Thread 1 2\na;b 3\n");
    assertThat(rewritten("a;Thread 3 5\nb 1\n", options())).isEqualTo("a;Thread 3 5\nb 1\n");
    assertRefused((text.repeat(500) + "a 1").getBytes(UTF_8), "line 1001", "it has one count");
  }

  @Test
  void theNamingOptionsApplyAnew() throws IOException {
    String text = "[t tid=1];app.A$$Lambda$7/0x0000800.go;app/B.run()V:3_[i];x.so`f;[b]_[k] 1";

    assertThat(rewritten(text, options())).isEqualTo("app/A$$Lambda.go;app/B.run;f;[b]_[k] 1\n");
    assertThat(rewritten(text, options().simpleNames(true).physical(true)))
        .isEqualTo("A$$Lambda.go;f;[b]_[k] 1\n");
  }

  @Test
  void hostileNamesStayText() throws IOException {
    String written = TestProfile.hostile().write("collapsed", options().threads(true));
    assertThat(rewritten(written, options().threads(true))).isEqualTo(written);
    assertThat(rewritten("a\u001b[2J\u0085b 1", options())).isEqualTo("a\\u001b[2J\\u0085b 1\n");
  }

  @Test
  void nothingIsMadeUp() throws IOException {
    Path file = Files.writeString(folder.resolve("in.txt"), CLEAN);

    assertThat(ClosingSummary.render(ProfileReader.read(file)))
        .isEqualTo("Recorded in.txt\n  Samples  15\n");
    Selection range = new Selection("", Duration.ZERO, Duration.ofSeconds(1));
    assertThatThrownBy(() -> ProfileReader.read(file, range, _ -> {}))
        .hasMessageContaining("has no times");
  }

  private String rewritten(String text, ViewOptions.Builder options) throws IOException {
    return written(read(text.getBytes(UTF_8)), options);
  }

  private static String written(Profile profile, ViewOptions.Builder options) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named("collapsed").write(profile, options.build(), out);
    return out.toString(UTF_8);
  }

  private Profile read(byte[] content) throws IOException {
    return ProfileReader.read(Files.write(folder.resolve("in.txt"), content));
  }

  private void assertRefused(byte[] content, String... parts) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll(parts)
        .hasMessageContaining("in.txt");
  }
}
