package dev.jfathom.it.replay;

import static java.util.Objects.requireNonNull;

import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.it.dump.Arm32Cores;
import dev.jfathom.it.harness.Arm32Programs;
import dev.jfathom.it.harness.Arm32Programs.Build;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.it.proof.SteppedThread;
import dev.jfathom.process.inspect.Inspector;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.NamedStack;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.recorder.fixture.FixtureRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What {@code scripts/record-fixtures arm32} runs. It also makes the committed cores again. */
public final class RecordArm32Fixtures {
  static final List<String> THREADS = List.of("sleeper", "parker", "blocked", "reader", "spinner");

  /** One is ARM code and one Thumb. Each is taken halfway through its prologue. */
  private static final List<String> ENTERED = List.of("large_frame", "in_doubles");

  private RecordArm32Fixtures() {}

  /** With no argument, it runs itself in the guest with that of the JVM's root folder. */
  public static void main(String[] args) throws IOException {
    if (args.length == 0) {
      Path root = Arm32Programs.prepare();
      System.out.print(
          Guest.runMain(RecordArm32Fixtures.class.getName(), root).succeeded().stdout());
      Arm32Cores.pack();
      return;
    }
    List<Fixture> fixtures = new ArrayList<>();
    for (Build build : Build.values()) {
      fixtures.addAll(ofShapes(build));
      Arm32Cores.crash(build);
    }
    RecordFixtures.write(Committed.ARM32_NATIVE_FILE, fixtures);
    RecordFixtures.write(Committed.ARM32_JVM_FILE, ofWaits(Path.of(args[0])));
  }

  private static List<Fixture> ofShapes(Build build) {
    Command command = Command.of("env", "-i", "sh", "-c", "\"$0\"; true", build.install());
    try (Running shell = Workload.start(command)) {
      int pid = (int) shell.child().pid();
      shell.await("two waiting threads", () -> Proc.hasOneRunningThread(pid));
      List<Fixture> fixtures = new ArrayList<>();
      FixtureRecorder recorder = new FixtureRecorder(pid, false);
      try (LiveProcess process = new LiveProcess(pid)) {
        List<OsThread> threads = process.threads();
        fixtures.add(ofThread(recorder, process, threads.get(1), build + "-sleeper"));
        fixtures.add(ofThread(recorder, process, threads.get(2), build + "-sorter"));
      }
      try (SteppedThread thread = new SteppedThread(pid, pid)) {
        for (String function : ENTERED) {
          stepTo("tour", thread, recorder);
          stepTo(function, thread, recorder);
          fixtures.add(capture(recorder, thread.step(), build + "-" + function));
        }
      }
      return fixtures;
    }
  }

  private static void stepTo(String function, SteppedThread thread, FixtureRecorder recorder) {
    NamedStack stack;
    do {
      stack = recorder.maker().walk(thread.step());
    } while (!stack.top().endsWith("`" + function));
  }

  private static List<Fixture> ofWaits(Path root) throws IOException {
    try (Running waits = Arm32Programs.startWaits(root, Files.createTempDirectory("waits"));
        LiveProcess process = new LiveProcess(waits.pid())) {
      FixtureRecorder recorder = new FixtureRecorder(waits.pid(), false);
      return process.threads().stream()
          .filter(thread -> THREADS.contains(thread.kernelName()))
          .map(thread -> ofThread(recorder, process, thread, thread.kernelName()))
          .toList();
    }
  }

  /** As a dump copies it: of a waiting thread, the kernel tells only pc and sp. */
  private static Fixture ofThread(
      FixtureRecorder recorder, LiveProcess process, OsThread thread, String name) {
    Inspector inspector = new Inspector(process);
    inspector.refresh();
    return capture(recorder, inspector.copy(thread).snapshot(), name);
  }

  private static Fixture capture(FixtureRecorder recorder, StackSnapshot snapshot, String name) {
    recorder.maker().targetAdvanced();
    NamedStack stack = recorder.maker().walk(snapshot);
    return requireNonNull(recorder.maker().capture(name, snapshot, stack), stack::text);
  }
}
