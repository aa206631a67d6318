package dev.jfathom.formats.html;

import static dev.jfathom.core.frame.FrameKind.COMPILED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.view.View;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceExcerptsTest {
  @TempDir Path outside;

  @Test
  void prefersThePackagesFolderAndThenItsDeclaration() throws IOException {
    write("project/a/other/App.java", "package other;");
    write("project/b/com/acme/App.java", "by folder");
    write("project/flat/Util.kt", "\ufeffpackage com.acme\r\n\tby declaration\r\n");
    write("project/Plain.java", "no package");
    assertThat(firstLine("com/acme/App", "App.java")).isEqualTo("by folder");
    assertThat(firstLine("com/acme/App$Inner", "")).as("with no file name").isEqualTo("by folder");
    assertThat(excerpts(at("com/acme/UtilKt", "Util.kt", 1)).excerpts().getFirst())
        .containsEntry(2, "    by declaration");
    assertThat(firstLine("Plain", "Plain.java")).isEqualTo("no package");
    assertThat(excerpts(at("org/foreign/App", "App.java", 1)).excerpts()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"../secret", "OUTSIDE/secret", "secret", "link", "up/secret", ".env", "key", "\0"})
  void noNameLeadsOutsideTheFolderOrToAHiddenFile(String file) throws IOException {
    Path secret = write("secret", "password");
    write("project/.env", "password");
    write("project/.git/key", "password");
    Files.createSymbolicLink(outside.resolve("project/link"), secret);
    Files.createSymbolicLink(outside.resolve("project/up"), outside);
    String name = file.replace("OUTSIDE", outside.toString());
    SourceExcerpts found = excerpts(at("A", name, 1), at("../A", name, 1), at("up/A", name, 1));
    assertThat(found.excerpts()).isEmpty();
    assertThat(found.notes()).singleElement().asString().contains("no file");
  }

  @Test
  void keepsOnlyShortenedLinesNearSamples() throws IOException {
    write("project/A.java", "1\n2\n3\n4\n\u001b5\n" + "\ud83d\ude00".repeat(500) + "\n7\n8\n9\n");
    write("project/Huge.java", "x\n".repeat(SourceFolders.MAX_FILE_BYTES));
    var found =
        excerpts(at("A", "A.java", 8), at("A", "A.java", Integer.MAX_VALUE), at("Huge", "", 1));
    assertThat(found.excerpts())
        .singleElement()
        .isEqualTo(
            Map.of(5, "\\u001b5", 6, "\ud83d\ude00".repeat(240) + "…", 7, "7", 8, "8", 9, "9"));
  }

  @Test
  void leavesOutTheColdestFilesWhenThePageIsFull() throws IOException {
    int lines = 8_000;
    TestProfile profile = new TestProfile();
    for (int heat = 1; heat <= 3; heat++) {
      write("project/C" + heat + ".java", (String.valueOf(heat).repeat(200) + "\n").repeat(lines));
      for (int line = 1; line <= lines; line += 5) {
        profile.add(heat, at("C" + heat, "", line));
      }
    }
    SourceExcerpts found = excerpts(profile);
    assertThat(found.excerpts().stream().map(text -> text.get(1).charAt(0)))
        .containsExactly('3', '2');
    assertThat(found.notes()).singleElement().asString().contains("hottest files only");
  }

  private Path write(String name, String text) throws IOException {
    Path file = outside.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static Frame at(String owner, String file, int line) {
    return new Frame(FrameRuntime.JAVA, COMPILED, new Routine(owner, "run", "()V", file), line, 0);
  }

  private String firstLine(String owner, String file) throws IOException {
    return excerpts(at(owner, file, 1)).excerpts().getFirst().get(1);
  }

  private SourceExcerpts excerpts(Frame... stack) throws IOException {
    return excerpts(new TestProfile().add(1, stack));
  }

  private SourceExcerpts excerpts(TestProfile profile) throws IOException {
    return new SourceExcerpts(
        List.of(outside.resolve("project")),
        List.of(View.detailed(profile.build(), ViewOptions.DEFAULT)));
  }
}
