package dev.jfathom.it.harness;

import java.nio.file.Path;
import java.util.List;

/**
 * Runs commands on the emulated aarch64 machine of scripts/guest. Each boots one for itself unless
 * one has been started. Whatever waits for them needs a greater "patience"; see {@link Running}.
 */
public final class Guest {
  public static final List<Integer> RELEASES = List.of(17, 25);

  private static final Path SCRIPT = Project.ROOT.resolve("scripts/guest");

  private Guest() {}

  /** Its paths are those in the guest. */
  public static Jdk jdk(int release) {
    return new Jdk(release, Path.of("/usr/lib/jvm/java-" + release + "-openjdk-arm64"));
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
