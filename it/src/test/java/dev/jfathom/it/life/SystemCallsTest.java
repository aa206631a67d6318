package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.Target;
import dev.jfathom.TargetThread;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.Suspender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The system calls of a suspended thread return what they would have returned. {@code
 * -Dharm.suspensions=100000} sets how often each workload is suspended.
 */
class SystemCallsTest {
  private static final int SUSPENSIONS = Integer.getInteger("harm.suspensions", 500);

  /** So many suspensions have to fall inside a call, however many that takes in all. */
  private static final int INSIDE_CALLS = 100;

  private static final long PAUSE_NANOS = 100_000;

  /** Runs the checks that depend on the CPU on a build of the workload, in the emulated guest. */
  public static void main(String[] args) {
    noCallFails(Path.of(args[0]), 0);
    signalsStillInterrupt(Path.of(args[0]), 0);
  }

  @Test
  void noCallFails() {
    noCallFails(Workload.program("interrupted"), SUSPENSIONS);
  }

  @Test
  void signalsStillInterrupt() {
    signalsStillInterrupt(Workload.program("interrupted"), SUSPENSIONS);
  }

  @Test
  @Tag("slow")
  void theSameHoldsForAnI386Program(@TempDir Path folder) throws IOException {
    Path program = OtherCpu.I386.buildStatic("interrupted", folder);

    noCallFails(program, SUSPENSIONS);
    signalsStillInterrupt(program, SUSPENSIONS);
  }

  /**
   * The thread queues for its CPU whenever it is woken: in recv by the end of the time-out, and in
   * epoll_wait by an event that is gone by the time it runs.
   */
  @ParameterizedTest
  @ValueSource(strings = {"recv", "epoll_wait"})
  @Tag("slow")
  void aWokenCallDoesNotStartItsTimeOutAgain(String call) {
    try (InterruptedTarget target =
        new InterruptedTarget(Workload.program("interrupted"), call, 2000, 200_000, "crowded")) {
      try (Running jfathom = record(target, "--engine", "stop")) {
        target.awaitCount("suspensions", 1);
        long calls = target.count("calls");
        jfathom.await(
            "the calls", () -> target.count("calls") > calls + 15 || target.count("repeated") > 0);
      }

      target.assertNone("eintr", "wrong", "repeated");
    }
  }

  /** Wall mode suspends only a thread that queues for a CPU, so this one has to share its CPU. */
  @ParameterizedTest
  @ValueSource(strings = {"--engine stop", "-e wall"})
  @Tag("slow")
  void noCallFailsInARecording(String options) {
    try (InterruptedTarget target =
            new InterruptedTarget(
                Workload.program("interrupted"), "epoll_wait", 2000, 2000, "crowded");
        Running jfathom = record(target, (Object[]) options.split(" ", -1))) {
      jfathom.await("the suspensions", () -> target.count("suspensions") >= 40);

      target.assertNone("eintr", "wrong");
    }
  }

  /** Dumps read threads in the same way. */
  @Test
  @Tag("slow")
  void noCallFailsWhileTheLibraryTakesSnapshots() {
    try (InterruptedTarget target =
            new InterruptedTarget(
                Workload.program("interrupted"), "recv", 2000, 20_000, "crowded");
        Target library = Target.ofProcess(target.pid())) {
      TargetThread thread =
          library.threads().stream().filter(t -> t.id() == target.tid()).findAny().orElseThrow();
      while (target.count("calls") < 50 || target.count("suspensions") == 0) {
        for (int i = 0; i < 200; i++) {
          library.snapshot(thread);
        }
      }

      target.assertNone("eintr", "wrong");
    }
  }

  private static void noCallFails(Path program, int suspensions) {
    try (InterruptedTarget target = new InterruptedTarget(program, "each", 300, 1000)) {
      suspendOften(target, suspensions);

      target.assertNone("eintr", "wrong");
    }
  }

  private static void signalsStillInterrupt(Path program, int suspensions) {
    try (InterruptedTarget target = new InterruptedTarget(program, "epoll_pwait", 300, 1000)) {
      suspendOften(target, suspensions);

      target.assertNone("eintr", "wrong");
      assertThat(target.count("signals")).isPositive();
    }
  }

  /** With BPF, wall mode would suspend no thread. */
  private static Running record(InterruptedTarget target, Object... options) {
    return Command.jfathomBehind(
            Workload.denying(SystemCalls.BPF),
            List.of(options),
            "-i",
            "1ms",
            "-f",
            "/dev/null",
            target.pid())
        .start();
  }

  /** A tracer needs a thread that has no children. */
  private static void suspendOften(InterruptedTarget target, int suspensions) {
    CompletableFuture.runAsync(
            () -> suspendOften(target.pid(), target.tid(), suspensions),
            task -> Thread.ofPlatform().daemon().start(task))
        .join();
  }

  /**
   * Every other suspension comes a little after the last check, as it does when the profiler is
   * preempted there, so that the thread has often entered its next call by then.
   */
  private static void suspendOften(int pid, int tid, int suspensions) {
    Suspender tracer = new Suspender();
    int suspended = 0;
    int inside = 0;
    try (TaskReader gauge = new TaskReader(pid, tid)) {
      BooleanSupplier lateCheck =
          () -> {
            LockSupport.parkNanos(PAUSE_NANOS);
            return true;
          };
      while (suspended < suspensions || inside < INSIDE_CALLS) {
        BooleanSupplier check = suspended % 2 == 0 ? lateCheck : gauge::readRunnable;
        boolean[] inCall = {false};
        Suspender.Outcome outcome =
            tracer.suspend(gauge, check, () -> inCall[0] = tracer.inSystemCall());
        assertThat(outcome).isIn(Suspender.Outcome.SUSPENDED, Suspender.Outcome.UNWANTED);
        suspended += outcome == Suspender.Outcome.SUSPENDED ? 1 : 0;
        inside += inCall[0] ? 1 : 0;
        if (outcome != Suspender.Outcome.SUSPENDED) {
          LockSupport.parkNanos(PAUSE_NANOS);
        }
      }
    }
    System.out.println(suspended + " suspensions, " + inside + " inside a system call");
  }
}
