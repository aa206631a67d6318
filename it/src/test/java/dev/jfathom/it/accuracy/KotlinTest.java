package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Code that the Kotlin compiler has inlined has lines that are in its source. */
@Tag("slow")
class KotlinTest {
  private static final Path SOURCES = Project.ROOT.resolve("it/src/main/kotlin");
  private static final Path COMPILER = Project.BUILD.resolve("kotlin-compiler");
  private static final Path LIBRARY = COMPILER.resolve("kotlin-stdlib.jar");
  private static final Pattern MARK = Pattern.compile("// at (\\w+)$");
  private static final Pattern PLACE = Pattern.compile("\\((\\w+\\.kt):(\\d+)\\)");

  @TempDir static Path classes;

  @BeforeAll
  static void compile() {
    Command.of(
            List.of(Jdk.current().java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
            List.of("-cp", COMPILER.resolve("*"), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"),
            List.of("-nowarn", "-no-stdlib", "-no-reflect", "-cp", LIBRARY, "-d", classes, SOURCES))
        .run()
        .succeeded();
  }

  @ParameterizedTest
  @MethodSource(Jdk.LONG_TERM)
  void eachThreadStandsAtItsMarkedLine(Jdk jdk) throws IOException {
    String dump;
    try (Running target =
        Workload.start(Command.of(jdk.java(), "-cp", classes + ":" + LIBRARY, "CallersKt"))) {
      target.await("every thread to wait", () -> Proc.threadStates(target.pid()).matches("S+"));
      dump = Command.jfathom("dump", "--java-only", target.pid()).run().succeeded().stdout();
    }

    Map<String, String> places = markedPlaces();
    assertThat(places).hasSize(8);
    places.forEach((thread, place) -> assertThat(stackOf(thread, dump)).contains(place));
    for (Matcher place = PLACE.matcher(dump); place.find(); ) {
      Path file = SOURCES.resolve(place.group(1));
      if (Files.exists(file)) {
        assertThat(Integer.parseInt(place.group(2))).isBetween(1, Files.readAllLines(file).size());
      }
    }
  }

  /** By thread, as in {@code (Callers.kt:14)}. */
  private static Map<String, String> markedPlaces() throws IOException {
    Map<String, String> places = new HashMap<>();
    for (String file : List.of("Callers.kt", "Inlined.kt")) {
      List<String> lines = Files.readAllLines(SOURCES.resolve(file));
      for (int i = 0; i < lines.size(); i++) {
        Matcher mark = MARK.matcher(lines.get(i));
        if (mark.find()) {
          places.put(mark.group(1), "(" + file + ":" + (i + 1) + ")");
        }
      }
    }
    return places;
  }

  private static String stackOf(String thread, String dump) {
    int start = dump.indexOf("\"" + thread + "\"");
    return dump.substring(start, (dump + "\n\n").indexOf("\n\n", start));
  }
}
