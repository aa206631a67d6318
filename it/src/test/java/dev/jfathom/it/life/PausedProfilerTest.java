package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** If jfathom is stopped or frozen, its suspensions and breakpoints end soon afterwards. */
class PausedProfilerTest {
  private static final int KILLED = 128 + 9;

  /** In thousands of calls. */
  private static final String TIGHT_LOOP = "30000\n";

  private final Running target = Workload.start(Command.of(Workload.testbed(), "watch", 0));

  @AfterEach
  void killTarget() {
    target.close();
  }

  @Test
  void aStoppedJfathomReleasesTheThreadAndKeepsItsRecording() {
    try (Running jfathom = record(List.of())) {
      jfathom.await("a suspension", () -> Signal.stopsInSuspension(jfathom, target.pid()));

      jfathom.await("the release", () -> !Proc.isTraced(target.pid()));

      assertEndsWithItsRecording(jfathom);
    }
  }

  /**
   * After releasing the thread, jfathom stops itself again, but only if it was not stopped just
   * before and gets a CPU promptly.
   */
  @Test
  @Tag("slow")
  void thenItStopsAgain() {
    try (Running jfathom = record(List.of())) {
      jfathom.await(
          "a second stop",
          () -> {
            Signal.CONT.sendTo(jfathom.pid());
            target.awaitWork(target.pid(), Duration.ofMillis(110));
            if (!Signal.stopsInSuspension(jfathom, target.pid())) {
              return false;
            }
            jfathom.await("the release", () -> !Proc.isTraced(target.pid()));
            target.awaitWork(target.pid(), Duration.ofMillis(50));
            return Proc.isStopped(jfathom.pid());
          });

      assertEndsWithItsRecording(jfathom);
    }
  }

  @Test
  @Tag("slow")
  void aFrozenJfathomIsKilledToReleaseTheThread() throws IOException {
    try (Cgroup cgroup = new Cgroup();
        Running jfathom = record(cgroup.wrapper())) {
      jfathom.await("a suspension", () -> freezesInSuspension(cgroup, jfathom));

      target.await("the release", () -> !Proc.isTraced(target.pid()));

      assertThat(jfathom.finish().status()).isEqualTo(KILLED);
      assertThat(Proc.threadStates(target.pid())).doesNotContain("t", "T");
    }
  }

  /**
   * The timer that wakes a stopped jfathom also fires during a freeze, which must not count as a
   * stop.
   */
  @Test
  @Tag("slow")
  void aShortFreezeLosesNothing() throws IOException {
    try (Cgroup cgroup = new Cgroup();
        Running jfathom = record(cgroup.wrapper())) {
      jfathom.await("a suspension", () -> freezesInSuspension(cgroup, jfathom));
      Command.of("sleep", 0.16).run();

      cgroup.freeze(false);

      target.awaitWork(target.pid(), Duration.ofMillis(50));
      Signal.TERM.sendTo(jfathom.pid());
      assertThat(jfathom.finish().succeeded().stdout()).contains("spin");
    }
  }

  /** The loop takes under a second by itself, and ten minutes with a breakpoint that stays on. */
  @ParameterizedTest
  @EnumSource(names = {"STOP", "TSTP"})
  void aStoppedJfathomLeavesNoBreakpointOn(Signal stop) {
    try (Running loop = Workload.start(Jdk.current(), List.of(), "TightCalls", 0);
        Running jfathom = count(List.of(), loop)) {
      stop.sendTo(jfathom.pid());

      loop.type(TIGHT_LOOP);
      loop.awaitStdout("done");

      Signal.TERM.sendTo(jfathom.pid());
      continueToTheEnd(jfathom);
      jfathom.finish().succeeded();
    }
  }

  @Test
  @Tag("slow")
  void aFrozenJfathomIsKilledToEndItsBreakpoints() throws IOException {
    try (Cgroup cgroup = new Cgroup();
        Running loop = Workload.start(Jdk.current(), List.of(), "TightCalls", 0);
        Running jfathom = count(cgroup.wrapper(), loop)) {
      cgroup.freeze(true);
      jfathom.await("the freeze", cgroup::isFrozen);

      loop.type(TIGHT_LOOP);
      loop.awaitStdout("done");

      assertThat(jfathom.finish().status()).isEqualTo(KILLED);
    }
  }

  private static Running count(List<?> wrapper, Running loop) {
    Running jfathom = Command.jfathomBehind(wrapper, "-e", "JVM_TotalMemory", loop.pid()).start();
    jfathom.await("the breakpoint", () -> Proc.isCounting(jfathom.pid(), 1));
    return jfathom;
  }

  private boolean freezesInSuspension(Cgroup cgroup, Running jfathom) {
    cgroup.freeze(true);
    jfathom.await("the freeze", cgroup::isFrozen);
    boolean caught = Proc.isTraced(target.pid());
    cgroup.freeze(caught);
    return caught;
  }

  private Running record(List<?> wrapper) {
    Running jfathom =
        Command.jfathomBehind(
                wrapper, "--engine", "stop", "-i", "1ms", "-o", "collapsed", target.pid())
            .start();
    jfathom.await("the recording", () -> Proc.isSuspending(jfathom.pid()));
    target.awaitWork(target.pid(), Duration.ofMillis(100));
    return jfathom;
  }

  private static void assertEndsWithItsRecording(Running jfathom) {
    Signal.TERM.sendTo(jfathom.pid());
    continueToTheEnd(jfathom);
    assertThat(jfathom.finish().succeeded().stdout()).contains("spin");
  }

  private static void continueToTheEnd(Running jfathom) {
    jfathom.await(
        "the end",
        () -> {
          Signal.CONT.sendTo(jfathom.pid());
          return !jfathom.handle().isAlive();
        });
  }

  /** A new group in the hierarchy of cgroup v2. */
  private static final class Cgroup implements AutoCloseable {
    private final Path folder;

    Cgroup() throws IOException {
      List<Path> roots =
          Stream.of("/sys/fs/cgroup", "/sys/fs/cgroup/unified")
              .map(Path::of)
              .filter(root -> Files.exists(root.resolve("cgroup.controllers")))
              .filter(Files::isWritable)
              .toList();
      Machine.require(!roots.isEmpty(), "the right to make a group in cgroup v2");
      folder = Files.createTempDirectory(roots.getFirst(), "jfathom-test");
    }

    /** Starts a command in the group. */
    List<?> wrapper() {
      return List.of("sh", "-c", "echo $$ >\"$0\" && exec \"$@\"", folder.resolve("cgroup.procs"));
    }

    void freeze(boolean frozen) {
      try {
        Files.writeString(folder.resolve("cgroup.freeze"), frozen ? "1" : "0");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    boolean isFrozen() {
      try {
        return Files.readString(folder.resolve("cgroup.events")).contains("frozen 1");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      Files.delete(folder);
    }
  }
}
