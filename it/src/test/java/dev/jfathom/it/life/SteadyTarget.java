package dev.jfathom.it.life;

import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;

/** The workload Steady, which checks itself and reports whether it was harmed. */
final class SteadyTarget implements AutoCloseable {
  private static final Path LIBRARY = Workload.buildLibrary("steady", Project.BUILD);

  private final Running running =
      Workload.start(
          Jdk.current(),
          List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+UseSerialGC"),
          "Steady",
          LIBRARY);
  private int answers;

  /** What an unharmed one answers, with DebugNonSafepoints on or off. */
  static String unharmed(boolean flag) {
    return "wrong 0, lost 0, flag " + flag;
  }

  int pid() {
    return running.pid();
  }

  String askAndWork() {
    return ask("w");
  }

  String askAndRest() {
    return ask("r");
  }

  /** After jfathom has been killed, another process switches the flag off. */
  void awaitFlagOff() {
    running.await("the flag to be off", () -> askAndRest().endsWith("flag false"));
  }

  @Override
  public void close() {
    running.close();
  }

  private String ask(String order) {
    String label = "\n" + ++answers + ": ";
    running.type(order);
    running.await(
        "an answer", () -> running.stdout().contains(label) && running.stdout().endsWith("\n"));
    String all = running.stdout();
    return all.substring(all.lastIndexOf(label) + label.length()).strip();
  }
}
