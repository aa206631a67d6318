package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.process.find.Programs;
import dev.jfathom.process.find.TargetCheck;
import dev.jfathom.process.find.TargetFinder;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("external")
class TargetFinderTest {
  static final class Waiter {
    private Waiter() {}

    static void main() throws IOException {
      System.out.println("ready");
      System.in.readAllBytes();
    }
  }

  @TempDir Path folder;

  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
  }

  @Test
  void findsTheOneJvmWithANameAndListsSeveralSafely() throws Exception {
    String name = "shop" + UUID.randomUUID() + "\u001b";
    try (Workload first = startJar(name)) {
      assertThat(TargetFinder.find(name)).isEqualTo(first.pid());
      assertThat(Programs.nameOf(first.pid())).isEqualTo(name + ".jar");

      try (Workload second = startJar(name)) {
        assertThatThrownBy(() -> TargetFinder.find(name + ".jar"))
            .isInstanceOf(SetupException.class)
            .hasMessageContainingAll("several", first.pid() + " (shop", second.pid() + " (shop")
            .hasMessageNotContaining("\u001b");
      }
    }
  }

  @Test
  void doesNotMatchAnotherJfathom() throws Exception {
    try (Workload other = startJar("jfathom-0123456789ab")) {
      assertThatThrownBy(() -> TargetFinder.find("jfathom-0123456789ab"))
          .hasMessageStartingWith("no JVM or .NET process has the name")
          .hasMessageNotContaining(" " + other.pid() + " (");
    }
  }

  @Test
  void saysWhatIsWrongWithAPid() throws Exception {
    try (Workload target = Workload.start("zombie", "1")) {
      int thread = new ProcessFiles(target.pid()).threads()[1];

      assertThat(TargetFinder.find("" + target.pid())).isEqualTo(target.pid());
      TargetCheck.check(target.pid());
      assertThatThrownBy(() -> TargetCheck.check(thread))
          .hasMessage("%d is a thread: give the id of its process, %d", thread, target.pid());
      assertThatThrownBy(() -> TargetCheck.check(target.zombiePid()))
          .hasMessageContaining("zombie");
    }
    assertThatThrownBy(() -> TargetCheck.check(99_999_999)).hasMessageContaining("no process");
    assertThatThrownBy(() -> TargetFinder.find("99999999999")).hasMessageContaining("no process");
  }

  private Workload startJar(String name) throws Exception {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Waiter.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Waiter.class.getProtectionDomain().getCodeSource().getLocation().toString());
    Path jar = Files.createTempDirectory(folder, "lib").resolve(name + ".jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return new Workload(List.of(Workload.JAVA, "-XX:-UsePerfData", "-jar", jar.toString()));
  }
}
