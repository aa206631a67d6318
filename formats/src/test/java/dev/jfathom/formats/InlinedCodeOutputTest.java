package dev.jfathom.formats;

import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static dev.jfathom.core.frame.FrameKind.INLINED;
import static dev.jfathom.formats.TestProfile.java;
import static dev.jfathom.formats.TestProfile.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stacks show the plain [inlined code] marker. Tables have a row for each method that has one. */
public class InlinedCodeOutputTest {
  public static TestProfile profile() {
    Frame loop = java(COMPILED, "loop", 0);
    return new TestProfile()
        .add(20, java("main"), loop, marker("rare"))
        .add(50, java("main"), loop, marker("leaf"))
        .add(5, java("main"), loop)
        .add(25, java("main"), java(INLINED, "parse", 0), marker("next"));
  }

  @Test
  void theSummaryNamesEachMethodWithThoseInlinedIntoItTheHeaviestFirst() throws IOException {
    assertThat(profile().write("summary").replaceAll(" +", " "))
        .contains(
            """
             70.0% 70.0% 70 app/App.loop [inlined code]
             its own code, or app/App.leaf, app/App.rare
             25.0% 25.0% 25 app/App.parse [inlined code]
             its own code, or app/App.next
             5.0% 75.0% 5 app/App.loop
            """);
  }

  @Test
  void collapsedStacksEndInOneMarkerWhichIsInlined() throws IOException {
    assertThat(profile().write("collapsed", options().signatures(true)))
        .containsPattern("App.loop[^;]*;\\[inlined code] 70\n");
    assertThat(profile().write("collapsed", options().physical(true)))
        .isEqualTo("app/App.main 25\napp/App.main;app/App.loop 75\n");
  }

  @Test
  void storedProfilesKeepWhatTheirFormatHolds(@TempDir Path folder) throws IOException {
    assertThat(summaryAfter("jfr", folder)).contains("its own code, or app/App.leaf, app/App.rare");
    assertThat(summaryAfter("collapsed", folder)).contains("70  app/App.loop [inlined code]");
  }

  private static String summaryAfter(String format, Path folder) throws IOException {
    Path file = Files.write(folder.resolve(format), profile().bytes(format, options()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named("summary").write(ProfileReader.read(file), options().build(), out);
    return out.toString(StandardCharsets.UTF_8);
  }

  private static Frame marker(String... methods) {
    return InlinedCode.among(Stream.of(methods).map(name -> java(name).routine()).toList());
  }
}
