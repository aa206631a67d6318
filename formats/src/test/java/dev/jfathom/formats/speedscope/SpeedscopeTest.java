package dev.jfathom.formats.speedscope;

import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every file is checked against the schema in speedscope's npm package. */
@Tag("external")
class SpeedscopeTest {
  @TempDir Path folder;

  @BeforeAll
  static void getSchema() throws Exception {
    Tool.require("npm");
    Tool.run(List.of("../scripts/get-node-tools"));
  }

  @Test
  void everyEventHasAProfileForEachThread() throws Exception {
    assertThat(read(TestProfile.everyEvent(), options().simpleNames(true)))
        .isEqualTo(
            """
            cpu: all threads, 100000000 nanoseconds
              10000000 App.main App.java:3 > App.work App.java:10
              60000000 App.main App.java:3 > App.work App.java:10 > App.add App.java:20
              30000000 Queue<int>::pop > futex_[k]
            cpu: main tid=1, 70000000 nanoseconds
              60000000 App.main App.java:3 > App.work App.java:10 > App.add App.java:20
              10000000 App.main App.java:3 > App.work App.java:10
            cpu: worker tid=2, 30000000 nanoseconds
              30000000 Queue<int>::pop > futex_[k]
            wall: worker tid=2, 200000000 nanoseconds
              50000000 App.run
              150000000 App.run > App.nap
            lock: worker tid=2, 7000000 nanoseconds
              7000000 App.run > Cache
            alloc: worker tid=2, 10485760 bytes
              1572864 App.run > App.many > String
              8388608 App.run > byte[]
              524288 App.run > App.many > byte[]
            page-faults: worker tid=2, 400 none
              400 App.run
            """);
  }

  @Test
  void linesAndTiersSplitFramesIfAskedFor() throws Exception {
    assertThat(read(TestProfile.everyEvent(), options().lines(true).annotate(true)))
        .contains("app/App.work:10_[j] App.java:10", "app/App.work:11_[1] App.java:11");
  }

  @Test
  void aThreadsSamplesKeepTheirOrder() throws Exception {
    TestProfile profile =
        new TestProfile().add(1, java("b")).add(1, java("b")).add(1, java("a")).add(1, java("b"));
    assertThat(read(profile, options()))
        .endsWith("\n  20000000 app/App.b\n  10000000 app/App.a\n  10000000 app/App.b\n");
  }

  @Test
  void hostileNamesStayText() throws Exception {
    assertThat(read(TestProfile.hostile(), options()))
        .startsWith("cpu: " + TestProfile.HOSTILE_AS_TEXT + " tid=1,")
        .hasLineCount(2);
  }

  @Test
  void anEmptyProfileIsValid() throws Exception {
    assertThat(read(new TestProfile(), options())).isEqualTo("cpu: all threads, 0 nanoseconds\n");
  }

  private String read(TestProfile profile, ViewOptions.Builder options) throws Exception {
    Path file = Files.write(folder.resolve("profile.json"), profile.bytes("speedscope", options));
    return Tool.run(List.of("node", "src/test/js/read-speedscope.js", file.toString()));
  }
}
