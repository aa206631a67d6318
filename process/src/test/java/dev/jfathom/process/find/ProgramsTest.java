package dev.jfathom.process.find;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.runtime.Program;
import dev.jfathom.hotspot.launcher.JavaLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramsTest {
  @ParameterizedTest
  @CsvSource({
    // command line, program, a name that matches, one that does not
    "java -Xmx1g -cp a.jar:b.jar com.x.Main -jar y.jar, com.x.Main, Main, ain",
    "java --add-opens a/b=c --class-path=x com/x/Main, com.x.Main, com.x.Main, com",
    "java @options -Dx=y Main argument, Main, Main, argument",
    "java -jar -Xmx1g /opt/shop-1.2.jar Main, shop-1.2.jar, shop-1.2, jar",
    "java -jar lib/shop.jar, shop.jar, lib/shop.jar, lib",
    "java -p mods -m shop/com.x.Main, com.x.Main, shop, mods",
    "java --module=shop/com.x.Main, com.x.Main, Main, x",
    "java --module shop, shop, shop, module",
    "java examples/Demo.java 5, Demo.java, Demo, java",
    "java --source 25 bin/tool, tool, tool, 25",
  })
  void findsWhatIsRun(String commandLine, String program, String match, String other) {
    List<String> command = List.of(commandLine.split(" ", -1));
    Program main = new JavaLauncher().programOf(command, (_, _) -> Optional.empty()).orElseThrow();

    assertThat(Programs.nameOf(command)).isEqualTo(program);
    assertThat(main.isCalled(match)).isTrue();
    assertThat(main.isCalled(other)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-cp a.jar\n-jar 'my app.jar' other",
        "# -jar wrong.jar\r\n-Dx=\"a # b\" -jar my\" \"app.jar",
        "-cp \"a.jar:\\\n   b.jar\" -Dquote='\\'' -jar \"my \\app.jar",
      })
  void readsArgumentFilesAsTheLauncherDoes(String text, @TempDir Path folder) throws IOException {
    String file = "@" + Files.writeString(folder.resolve("arguments"), text);

    assertThat(Programs.nameOf(List.of("java", "-Xmx1g", file, "x"))).isEqualTo("my app.jar");
    assertThat(Programs.nameOf(List.of("java", "Main", file))).isEqualTo("Main");
  }

  @ParameterizedTest
  @CsvSource({"/usr/bin/java -version, java", "java -cp, java", "./gradlew build, gradlew"})
  void otherwiseTheProgramIsTheExecutable(String commandLine, String program) {
    assertThat(Programs.nameOf(List.of(commandLine.split(" ", -1)))).isEqualTo(program);
  }
}
