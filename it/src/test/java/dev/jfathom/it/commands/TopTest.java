package dev.jfathom.it.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code jfathom top} as a user would, and reads what the terminal shows. */
class TopTest {
  private static final String SPINNING = "running +spinner +Waits.spin";

  private static Running waits;

  @TempDir Path folder;

  @BeforeAll
  static void startTarget() {
    waits = Workload.start(Jdk.current(), List.of(), "Waits", 0);
  }

  @AfterAll
  static void endTarget() {
    waits.close();
  }

  @Test
  void answersKeysFollowsResizesAndSaves() throws IOException {
    try (Tmux tmux = new Tmux(folder, 100, 40)) {
      startTop(tmux, "", waits.pid());
      tmux.await(
          "Waits +pid " + waits.pid(),
          "GC [<\\d.]+%  JIT [<\\d.]+%",
          "SELF\\*.*\n.*Waits.spin",
          SPINNING,
          "blocked +blocked +Waits.block",
          "parked +parker +Unsafe.park < Waits.park",
          "sleeping +sleeper +Thread.sleep\\w* < Waits.sleep");
      assertThat(tmux.ask("#{alternate_on} #{cursor_flag}")).isEqualTo("1 0");
      assertThat(tmux.screenWithStyles()).contains("\033[32m");

      tmux.press("e", "s", "/", "unsafe.park", "Enter");
      tmux.await("\\[wall]", "TOTAL\\*.*/unsafe.park  1/1", SPINNING);
      tmux.press("Enter");
      tmux.await("Callers of jdk/internal/misc/Unsafe.park", "100%.*LockSupport.park");
      tmux.press("Down", "Left", "p");
      tmux.await("PAUSED", "TOTAL\\*");

      tmux.resize(32, 6);
      tmux.await("\\A PAUSED.*\n TOTAL\\*.*\n.*% +Unsafe.park\n+\\? help");
      tmux.resize(130, 30);
      tmux.await("SELF TIME", "RUNNING BLOCKED", "(?m)^Waits .{117}\\d:\\d\\d:\\d\\d$");

      tmux.press("?");
      tmux.await("pause the display");
      tmux.press("Escape");
      tmux.await("SELF TIME");
      tmux.press("w");
      tmux.await("Wrote jfathom-" + waits.pid());
      tmux.press("q");
      assertThat(awaitRestored(tmux, 0)).contains("Wrote jfathom-").doesNotContain("METHOD");
    }
    try (Stream<Path> files = Files.list(folder)) {
      Path page = files.filter(file -> file.toString().endsWith(".html")).findAny().orElseThrow();
      assertThat(Files.readString(page)).containsIgnoringCase("<!doctype html>").contains("Waits");
    }
  }

  @Test
  void givesTheTerminalBackWhileSuspendedAndAfterCtrlC() {
    try (Tmux tmux = new Tmux(folder, 100, 30)) {
      startTop(tmux, "NO_COLOR=1 LC_ALL=C", "--engine stop " + waits.pid());
      tmux.await(SPINNING);
      assertThat(tmux.screenWithStyles()).doesNotContainPattern("\033\\[[\\d;]*3[0-8]m");
      long top = tmux.job().pid();

      tmux.press("C-z");
      awaitRestored(tmux, 148);
      assertThat(Proc.threadStates(waits.pid())).doesNotContain("t", "T");

      // A background job that touched the terminal would be stopped again.
      long runsWhenStopped = runs(top);
      tmux.press("clear; bg", "Enter");
      waits.await("top to record on", () -> runs(top) > runsWhenStopped + 300);
      tmux.press("fg; ended", "Enter");
      tmux.await(SPINNING);
      tmux.press("C-c");
      awaitRestored(tmux, 0);
    }
  }

  @Test
  void restoresTheTerminalAfterTermAndHangup() {
    try (Tmux tmux = new Tmux(folder, 100, 30)) {
      for (String signal : List.of("TERM", "HUP")) {
        startTop(tmux, "", "-f " + signal + ".collapsed " + waits.pid());
        tmux.await(SPINNING);
        Command.of("sh", "-c", "kill -s $0 $1", signal, tmux.job().pid()).run().succeeded();
        awaitRestored(tmux, 0);
        assertThat(folder.resolve(signal + ".collapsed")).content().contains("Waits.spin");
      }
    }
  }

  @Test
  void outlivesAFailedSaveAndEndsWithItsTarget() throws IOException {
    Path doomed = Files.createDirectory(folder.resolve("doomed"));
    try (Tmux tmux = new Tmux(folder, 160, 60);
        Running odd = Workload.start(Jdk.current(), List.of(), "OddNames", 600)) {
      startTop(tmux, "", "-f doomed/page.html " + odd.pid());
      tmux.await(Pattern.quote("</script>\"';\\n\\u001b[2J\ud83d\ude00"), "\\\\u001bcls");
      Files.delete(doomed);
      tmux.press("w");
      tmux.await("cannot write doomed/page.html", "SELF\\*");
      odd.signal("KILL");
      assertThat(awaitRestored(tmux, 1)).contains("all collected", odd.pid() + " has exited");
    }
  }

  @Test
  void printsPlainTablesOnADumbTerminal() {
    try (Tmux tmux = new Tmux(folder, 160, 60)) {
      startTop(tmux, "TERM=dumb", waits.pid());
      tmux.await("(?s)cpu, last .*cpu, last ", SPINNING);
      assertThat(tmux.ask("#{alternate_on}")).isEqualTo("0");
    }
  }

  @Test
  void printsPlainTablesOnAPipeUntilItsReaderLeaves() {
    String script = "set -o pipefail; \"$@\" | sed '/running .* spinner .*Waits.spin/q'";
    Result result =
        Command.of(
                "bash", "-c", script, "-", Project.LAUNCHER, "top", "--refresh", 0.2, waits.pid())
            .run()
            .succeeded();
    assertThat(result.stdout()).contains("SELF*", "Waits.spin").doesNotContain("\033");
  }

  @Test
  void refusesToLaunch() {
    assertThat(Command.jfathom("top", "--", "true").run().refusal(2)).contains("pid or name");
  }

  /** The function "ended" prints the exit status, and whether the terminal has its old modes. */
  private static void startTop(Tmux tmux, String environment, Object arguments) {
    tmux.press(
        "clear; modes=$(stty -g); ended() { local s=$?;"
            + " [ $(stty -g) = $modes ] && echo status $s, same || echo status $s, changed; }; "
            + environment
            + " \"$JFATHOM\" top --refresh 0.2 "
            + arguments
            + "; ended",
        "Enter");
  }

  private static long runs(long pid) {
    return Proc.runs(pid).values().stream().mapToLong(Long::longValue).sum();
  }

  private static String awaitRestored(Tmux tmux, int status) {
    String screen = tmux.await("status \\d+, \\w+\n");
    assertThat(screen).contains("status " + status + ", same");
    assertThat(tmux.ask("#{alternate_on} #{cursor_flag}")).isEqualTo("0 1");
    return screen;
  }
}
