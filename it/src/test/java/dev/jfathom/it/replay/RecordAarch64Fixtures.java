package dev.jfathom.it.replay;

import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.it.proof.SteppedThread;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.TopFrame;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * What {@code scripts/record-fixtures aarch64} runs. An emulator takes interrupts only at branches,
 * so no timer finds a thread inside a prologue there. These fixtures are found by single steps.
 */
public final class RecordAarch64Fixtures {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** Between bursts of steps the workload runs freely, and gets compiled. */
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private static final int BURST = 1500;
  private static final Path LIBRARY = Project.BUILD.resolve("aarch64/libmixed.so");

  private RecordAarch64Fixtures() {}

  /** The arguments are JDK releases; none means all. On another CPU it runs itself in the guest. */
  public static void main(String[] args) throws IOException {
    List<Integer> releases =
        args.length == 0 ? Guest.RELEASES : Stream.of(args).map(Integer::valueOf).toList();
    if (Architectures.host() != Aarch64.INSTANCE) {
      Files.createDirectories(LIBRARY.getParent());
      Workload.buildLibrary("aarch64-linux-gnu-gcc", "mixed", LIBRARY.getParent());
      System.out.print(
          Guest.runMain(RecordAarch64Fixtures.class.getName(), releases).succeeded().stdout());
      return;
    }
    for (int release : releases) {
      Jdk jdk = Guest.jdk(release);
      RecordFixtures.write(
          Committed.onAarch64(Committed.fileOf(release)),
          RecordFixtures.record(
              jdk, Guest.signing(jdk), LIBRARY, RecordAarch64Fixtures::byStepping));
      if (Committed.VIRTUAL_RELEASES.contains(release)) {
        RecordFixtures.write(
            Committed.onAarch64(Committed.virtualFileOf(release)),
            List.of(RecordFixtures.recordVirtual(jdk, Guest.signing(jdk), PATIENCE)));
      }
    }
  }

  private static Fixture byStepping(FixtureRecorder recorder, int pid, TopFrame kind) {
    Memory memory = new ProcessMemory(pid);
    int tid = threadNamed(kind == TopFrame.GC_THREAD ? "VM Thread" : "java", pid);
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      LockSupport.parkNanos(PAUSE.toNanos());
      try (SteppedThread thread = new SteppedThread(pid, tid)) {
        recorder.maker().targetAdvanced();
        for (int step = 0; step < BURST; step++) {
          StackSnapshot snapshot = thread.step();
          NamedStack stack = recorder.maker().walk(snapshot);
          Fixture fixture =
              kind.isShownBy(snapshot, stack, memory)
                  ? recorder.maker().capture(kind.fixtureName(), snapshot, stack)
                  : null;
          if (fixture != null) {
            return fixture;
          }
        }
      }
    }
    throw new AssertionError("no step came to " + kind);
  }

  /** The launcher's own thread, which only waits, has the name of the main one. */
  private static int threadNamed(String name, int pid) {
    ProcessFiles files = new ProcessFiles(pid);
    return Arrays.stream(files.threads())
        .filter(tid -> tid != pid && files.comm(tid).orElse("").equals(name))
        .min()
        .orElseThrow();
  }
}
