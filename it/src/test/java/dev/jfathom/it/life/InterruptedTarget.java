package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The workload {@code interrupted.c}, whose comment explains its arguments and counts. */
final class InterruptedTarget implements AutoCloseable {
  private final Running running;

  InterruptedTarget(Path program, Object... arguments) {
    running = Workload.start(Command.of(program, List.of(arguments)));
  }

  int pid() {
    return running.pid();
  }

  /** The thread that makes the calls. */
  int tid() {
    return Integer.parseInt(running.stdout().substring(0, running.stdout().indexOf(' ')));
  }

  long count(String name) {
    return counts().get(name);
  }

  void awaitCount(String name, long least) {
    running.await(least + " " + name, () -> count(name) >= least);
  }

  void assertNone(String... names) {
    Map<String, Long> counts = counts();
    System.out.println(counts);
    for (String name : names) {
      assertThat(counts.get(name)).as("%s in %s%n%s", name, counts, running.stderr()).isZero();
    }
  }

  /** Lets the program remove its semaphore, which a kill would leave behind. */
  @Override
  public void close() {
    try (running) {
      running.finish();
    }
  }

  private Map<String, Long> counts() {
    int start = running.stdout().length();
    running.type("?");
    running.await("the counts", () -> running.stdout().indexOf('\n', start) >= 0);
    String[] words = running.stdout().substring(start).strip().split(" ", -1);
    Map<String, Long> counts = new TreeMap<>();
    for (int i = 0; i < words.length; i += 2) {
      counts.put(words[i], Long.valueOf(words[i + 1]));
    }
    return counts;
  }
}
