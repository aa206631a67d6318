package dev.jfathom.it.replay;

import static java.util.stream.Collectors.joining;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.replay.Replay;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.TopFrame;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What scripts/record-fixtures runs. Its arguments are JDK releases; none means all. */
public final class RecordFixtures {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** More than is saved for a virtual thread that has no frames in the heap. */
  private static final int FROZEN_BYTES = 300;

  /** Waits for a sample of a kind, in the phase that has it. */
  interface Finder {
    Fixture find(FixtureRecorder recorder, int pid, TopFrame kind);
  }

  private RecordFixtures() {}

  public static void main(String[] args) throws IOException {
    Path library = Workload.buildLibrary("mixed", Project.BUILD);
    List<Integer> releases =
        args.length == 0 ? Committed.RELEASES : Stream.of(args).map(Integer::valueOf).toList();
    for (int release : releases) {
      write(
          Committed.fileOf(release),
          record(Jdk.of(release), List.of(), library, RecordFixtures::bySampling));
      if (Committed.VIRTUAL_RELEASES.contains(release)) {
        write(
            Committed.virtualFileOf(release),
            List.of(recordVirtual(Jdk.of(release), List.of(), PATIENCE)));
      }
    }
  }

  static void write(Path file, List<Fixture> fixtures) throws IOException {
    Files.deleteIfExists(file);
    FixtureFile.write(file, fixtures);
    Files.writeString(
        Committed.expectedFor(file),
        fixtures.stream().map(fixture -> new Replay(fixture, true).report()).collect(joining()));
    System.out.printf("%s: %d KB%n", file.getFileName(), Files.size(file) >> 10);
  }

  static Fixture recordVirtual(Jdk jdk, List<String> moreFlags, Duration patience) {
    List<String> command =
        jdk.command(Command.words("-Xmx64m", moreFlags), "Virtual", patience.toSeconds(), 4);
    try (Running target = Command.of("env", "-i", command).start()) {
      target.awaitStdout("ready\n");
      return new FixtureRecorder(target.pid(), true)
          .record(
              "virtual-thread",
              (snapshot, stack) ->
                  stack.top().contains("Virtual.burn") && snapshot.saved().size() > FROZEN_BYTES,
              patience);
    }
  }

  static Fixture bySampling(FixtureRecorder recorder, int pid, TopFrame kind) {
    Memory memory = new ProcessMemory(pid);
    return recorder.record(
        kind.fixtureName(), (snapshot, stack) -> kind.isShownBy(snapshot, stack, memory), PATIENCE);
  }

  static List<Fixture> record(Jdk jdk, List<String> moreFlags, Path library, Finder finder) {
    List<Fixture> fixtures = new ArrayList<>();
    List<String> flags = Command.words(flags(jdk), moreFlags);
    try (Running target =
        Command.of("env", "-i", jdk.command(flags, "TopFrames", library)).start()) {
      target.awaitStdout("ready\n");
      FixtureRecorder recorder = new FixtureRecorder(target.pid(), false);
      String phase = "";
      for (TopFrame kind : TopFrame.values()) {
        System.out.println(jdk + ": " + kind.fixtureName());
        if (!kind.phase.equals(phase)) {
          phase = kind.phase;
          target.type(phase + "\n");
          target.awaitStdout("in " + phase + "\n");
        }
        Fixture fixture = finder.find(recorder, target.pid(), kind);
        Replay replay = new Replay(fixture, true);
        if (!kind.isTrue(replay.walk(fixture.snapshot()))) {
          System.out.print("This stack is false, and its test will fail:\n" + replay.report());
        }
        fixtures.add(fixture);
      }
    }
    return fixtures;
  }

  private static List<String> flags(Jdk jdk) {
    String nodeLimitType = jdk.release() == 8 ? "uintx" : "intx";
    return List.of(
        "-XX:+UseSerialGC",
        "-Xmx64m",
        "-Xbatch",
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+DebugNonSafepoints",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=exclude,TopFrames::interpreted*",
        "-XX:CompileCommand=dontinline,TopFrames::apart*",
        "-XX:CompileCommand=option,TopFrames::apartBaseline," + nodeLimitType + ",MaxNodeLimit,1");
  }
}
