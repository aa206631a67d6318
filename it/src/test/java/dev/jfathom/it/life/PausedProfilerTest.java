package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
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

/** A held thread runs again although jfathom is stopped or frozen during the hold. */
class PausedProfilerTest {
  private static final int KILLED = 128 + 9;

  private final Running target = Workload.start(Command.of(Workload.held(), "watch", 0));

  @AfterEach
  void killTarget() {
    target.close();
  }

  @Test
  void aStoppedJfathomReleasesTheThreadAndKeepsItsRecording() {
    try (Running jfathom = record(List.of())) {
      jfathom.await("a hold", () -> Signal.stopsInHold(jfathom, target.pid()));

      jfathom.await("the release", () -> !Proc.isTraced(target.pid()));

      assertEndsWithItsRecording(jfathom);
    }
  }

  /** It does so only if it has not been stopped just before, and gets a CPU promptly. */
  @Test
  @Tag("slow")
  void thenItStopsAgain() {
    try (Running jfathom = record(List.of())) {
      jfathom.await(
          "a second stop",
          () -> {
            Signal.CONT.sendTo(jfathom.pid());
            target.awaitWork(target.pid(), Duration.ofMillis(110));
            if (!Signal.stopsInHold(jfathom, target.pid())) {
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
      jfathom.await("a hold", () -> freezesInHold(cgroup, jfathom));

      target.await("the release", () -> !Proc.isTraced(target.pid()));

      assertThat(jfathom.finish().status()).isEqualTo(KILLED);
      assertThat(Proc.threadStates(target.pid())).doesNotContain("t", "T");
    }
  }

  /** The timer for a stopped process fires in the freeze, and must not be taken for a stop. */
  @Test
  @Tag("slow")
  void aShortFreezeLosesNothing() throws IOException {
    try (Cgroup cgroup = new Cgroup();
        Running jfathom = record(cgroup.wrapper())) {
      jfathom.await("a hold", () -> freezesInHold(cgroup, jfathom));
      Command.of("sleep", 0.16).run();

      cgroup.freeze(false);

      target.awaitWork(target.pid(), Duration.ofMillis(50));
      Signal.TERM.sendTo(jfathom.pid());
      assertThat(jfathom.finish().succeeded().stdout()).contains("spin");
    }
  }

  private boolean freezesInHold(Cgroup cgroup, Running jfathom) {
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
    jfathom.await("the recording", () -> Proc.isHolding(jfathom.pid()));
    target.awaitWork(target.pid(), Duration.ofMillis(100));
    return jfathom;
  }

  private static void assertEndsWithItsRecording(Running jfathom) {
    Signal.TERM.sendTo(jfathom.pid());
    jfathom.await(
        "the end",
        () -> {
          Signal.CONT.sendTo(jfathom.pid());
          return !jfathom.handle().isAlive();
        });
    assertThat(jfathom.finish().succeeded().stdout()).contains("spin");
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
