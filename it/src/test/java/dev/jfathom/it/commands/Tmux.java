package dev.jfathom.it.commands;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A shell with job control in a real pseudo-terminal, whose rendered screen can be read. */
final class Tmux implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(40);

  private final Path socket;
  private final Running server;

  /** The shell works in the folder, and has the launcher in $JFATHOM. */
  Tmux(Path folder, int columns, int rows) {
    Machine.requireProgram("tmux");
    socket = folder.resolve("tmux");
    // Run the server in the foreground, so that the test can kill it and all of its children.
    server =
        Command.of("tmux", "-u", "-S", socket, "-f", "/dev/null", "-D")
            .with("LC_ALL", "C.UTF-8")
            .with("HISTFILE", "/dev/null")
            .with("JFATHOM", Project.LAUNCHER)
            .without("NO_COLOR")
            .without("TMUX")
            .in(folder)
            .start();
    server.await("its socket", () -> command("set", "-g", "status", "off").run().status() == 0);
    run("new-session", "-d", "-c", folder, "-x", columns, "-y", rows, "bash", "--norc", "-i");
  }

  /** Names keys as tmux does; any other word is typed. */
  void press(Object... keys) {
    run("send-keys", List.of(keys));
  }

  void resize(int columns, int rows) {
    run("resize-window", "-x", columns, "-y", rows);
  }

  String screen() {
    return run("capture-pane", "-p");
  }

  String screenWithStyles() {
    return run("capture-pane", "-p", "-e");
  }

  /** Expands one of tmux's formats. */
  String ask(String format) {
    return run("display-message", "-p", format).strip();
  }

  /** Waits until the screen shows all of the patterns at once, and returns it. */
  String await(String... patterns) {
    String[] seen = {""};
    try {
      server.await(
          List.of(patterns).toString(),
          () -> {
            LockSupport.parkNanos(POLL.toNanos());
            seen[0] = screen();
            return Stream.of(patterns)
                .allMatch(one -> Pattern.compile(one).matcher(seen[0]).find());
          });
    } catch (AssertionError e) {
      throw new AssertionError("the screen shows:\n" + seen[0], e);
    }
    return seen[0];
  }

  /** The command that the shell is running. */
  ProcessHandle job() {
    return ProcessHandle.of(Long.parseLong(ask("#{pane_pid}")))
        .flatMap(shell -> shell.children().findFirst())
        .orElseThrow();
  }

  @Override
  public void close() {
    server.close();
  }

  private String run(Object... words) {
    return command(words).run().succeeded().stdout();
  }

  private Command command(Object... words) {
    return Command.of("tmux", "-u", "-N", "-S", socket, List.of(words));
  }
}
