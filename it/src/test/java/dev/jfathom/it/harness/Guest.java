package dev.jfathom.it.harness;

import dev.jfathom.process.testing.Committed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Runs commands on the emulated aarch64 machine of scripts/guest. Each boots one for itself unless
 * one has been started. Whatever waits for them needs a greater "patience"; see {@link Running}.
 */
public final class Guest {
  public static final List<Integer> RELEASES = Committed.AARCH64_RELEASES;

  private static final int FIRST_TO_SIGN = 19;
  private static final Path SCRIPT = Project.ROOT.resolve("scripts/guest");

  /** For a {@code @TempDir} that the guest sees at the same path. */
  public static final class SharedFolder implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext test)
        throws IOException {
      return Files.createTempDirectory(Project.BUILD.toRealPath(), "shared");
    }
  }

  private Guest() {}

  /** Its paths are those in the guest. */
  public static Jdk jdk(int release) {
    return new Jdk(release, Path.of("/usr/lib/jvm/java-" + release + "-openjdk-arm64"));
  }

  /** Has a JVM sign the return addresses of Java code too, if it can and the CPU does. */
  public static List<String> signing(Jdk jdk) {
    return jdk.release() < FIRST_TO_SIGN ? List.of() : List.of("-XX:UseBranchProtection=standard");
  }

  public static Result run(Object... words) {
    return Command.of(SCRIPT, "run", List.of(words)).run();
  }

  /** Runs a main class of the tests, by name since most are not public. */
  public static Result runMain(String mainClass, Object... arguments) {
    return run(
        jdk(RELEASES.getLast()).java(),
        List.of(
            "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"),
        // Both save much time under emulation.
        List.of("-Xmn64m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
        List.of("-Dproject.root=" + Project.ROOT, "-Dit.build=" + Project.BUILD, "-Dpatience=30"),
        List.of("-cp", System.getProperty("java.class.path"), mainClass),
        List.of(arguments));
  }
}
