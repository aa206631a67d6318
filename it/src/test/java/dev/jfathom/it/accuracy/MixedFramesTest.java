package dev.jfathom.it.accuracy;

import static dev.jfathom.it.accuracy.Profiled.assertAtLeast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Java and native frames come in their true order. */
class MixedFramesTest {
  private static final String TRUE_STACK =
      "Mixed.main;Mixed.down;Java_Mixed_down;relay;jni_CallStaticLongMethod;.*"
          + "JavaCalls::call_helper;call_stub;Mixed.callback;Mixed.spin;Java_Mixed_spin;"
          + "without_tables;junk_frame_pointer[; ].*";

  private static Path library;

  @BeforeAll
  static void buildLibrary(@TempDir Path folder) {
    library = Workload.buildLibrary("mixed", folder);
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void throughALibraryThatIsLoadedWhileRecording(Jdk jdk) {
    Collapsed main = record(jdk);

    assertThat(main.shareUnder("junk_frame_pointer")).isGreaterThan(0.2);
    assertAtLeast(main.under("junk_frame_pointer"), s -> s.toString().matches(TRUE_STACK), 1);
  }

  @Test
  void theFullStackGoesOnToTheLauncher() {
    Collapsed main = record(Jdk.current(), "--full-stack");

    assertAtLeast(
        main.under("junk_frame_pointer"),
        s -> s.toString().matches("[^\\[].*;JavaMain;.*;call_stub;" + TRUE_STACK),
        1);
  }

  private static Collapsed record(Jdk jdk, Object... options) {
    try (Running target = Workload.start(jdk, List.of(), "Mixed", 0.5, library)) {
      return Profiled.whole(target, "-i", "500us", List.of(options)).thread("main");
    }
  }
}
