package dev.jfathom.it.life;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.SystemCalls;
import dev.jfathom.it.harness.Workload;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Whenever jfathom is stopped or killed, its target runs on unharmed. {@code -Dharm.rounds=200}
 * makes that many rounds for each engine, in each of which one jfathom is stopped and then ended.
 */
class NoHarmTest {
  private static final int ROUNDS = Integer.getInteger("harm.rounds", 3);
  private static final List<Signal> ENDINGS = List.of(Signal.KILL, Signal.INT, Signal.TERM);
  private static final long MAX_DELAY_NANOS = 50_000_000;

  /** When a signal is sent. */
  private enum Moment {
    IN_A_SUSPENSION,
    WHILE_SAMPLING,
    WHILE_STARTING
  }

  /** The list's length is coprime with the number of endings, so every combination occurs. */
  private static final List<Moment> MOMENTS =
      List.of(
          Moment.IN_A_SUSPENSION,
          Moment.IN_A_SUSPENSION,
          Moment.WHILE_SAMPLING,
          Moment.WHILE_STARTING,
          Moment.WHILE_SAMPLING);

  private final Random random = new Random();
  private final Map<String, Integer> counts = new TreeMap<>();
  private final SteadyTarget target = new SteadyTarget();
  private long startingNanos = 1;

  @AfterEach
  void killTarget() {
    target.close();
  }

  @Test
  void stopEngine() {
    playRounds("stop");
  }

  @Test
  @Tag("slow")
  void perfEngine() {
    playRounds("perf");
  }

  @Test
  @Tag("slow")
  void bpfEngine() {
    Machine.requireBpf();
    playRounds("bpf");
  }

  @Test
  @Tag("slow")
  void perfWithSuspensions() {
    playRounds("auto");
  }

  private void playRounds(String engine) {
    for (int round = 0; round < ROUNDS; round++) {
      Moment moment = MOMENTS.get(round % MOMENTS.size());
      boolean isImpossible =
          moment == Moment.IN_A_SUSPENSION && List.of("perf", "bpf").contains(engine);
      playRound(
          engine,
          ENDINGS.get(round % ENDINGS.size()),
          isImpossible ? Moment.WHILE_SAMPLING : moment);
    }
    System.out.println(engine + ": " + counts);
  }

  private void playRound(String engine, Signal ending, Moment moment) {
    // The launcher's shell can drop an INT that reaches it alone.
    String limit = moment == Moment.WHILE_STARTING ? "20s" : "1h";
    try (Running jfathom = startJfathom(engine, limit)) {
      if (moment == Moment.WHILE_STARTING) {
        long due = System.nanoTime() + random.nextLong(startingNanos);
        jfathom.await(
            "the moment", () -> System.nanoTime() > due || Proc.isSampling(jfathom.pid()));
        counts.merge("TSTP " + moment, 1, Integer::sum);
        suspendAndResume(jfathom);
      } else {
        awaitSampling(jfathom);
        assertThat(target.askAndWork()).isEqualTo(SteadyTarget.unharmed(true));
        awaitMoment(jfathom, moment);
        // CONT would discard a TSTP that came before it.
        Signal.CONT.sendTo(jfathom.pid());
        counts.merge("TSTP " + moment, 1, Integer::sum);
        suspendAndResume(jfathom);
        jfathom.await("the handler", () -> Proc.handlesTstp(jfathom.pid()));
        awaitMoment(jfathom, moment);
      }
      counts.merge(ending + " " + moment, 1, Integer::sum);
      ending.sendTo(jfathom.pid());
      Signal.CONT.sendTo(jfathom.pid());
      int status = jfathom.finish().status();
      if (ending != Signal.KILL && moment != Moment.WHILE_STARTING) {
        assertThat(status).as(jfathom.stderr()).isZero();
      }
    }
    assertFree();
    if (ending == Signal.KILL) {
      target.awaitFlagOff();
    }
    assertThat(target.askAndRest()).as("after %s", counts).isEqualTo(SteadyTarget.unharmed(false));
  }

  private Running startJfathom(String engine, String limit) {
    Running jfathom =
        Command.jfathomBehind(
                List.of(
                    engine.equals("auto") ? Workload.denying(SystemCalls.BPF) : List.of(),
                    List.of("env", "--default-signal", Workload.testbed(), "job")),
                List.of("--engine", engine, "-d", limit, "-i", "1ms", "-f", "/dev/null"),
                "--precise",
                target.pid())
            .start();
    jfathom.await("its own job", () -> Proc.leadsItsGroup(jfathom.pid()));
    return jfathom;
  }

  private void awaitSampling(Running jfathom) {
    long start = System.nanoTime();
    jfathom.await("the recording", () -> Proc.isSampling(jfathom.pid()));
    startingNanos = System.nanoTime() - start;
  }

  /**
   * A suspension is too short to hit on purpose. So jfathom is stopped and continued until a stop
   * falls within a suspension, and is then left stopped.
   */
  private void awaitMoment(Running jfathom, Moment moment) {
    LockSupport.parkNanos(random.nextLong(MAX_DELAY_NANOS));
    if (moment == Moment.IN_A_SUSPENSION) {
      jfathom.await("a suspension", () -> Signal.stopsInSuspension(jfathom, target.pid()));
    }
  }

  private void suspendAndResume(Running jfathom) {
    Signal.TSTP.sendTo(jfathom.pid());
    jfathom.await("the suspension", () -> Proc.isStopped(jfathom.pid()));
    assertFree();
    assertThat(target.askAndWork()).contains("wrong 0, lost 0");
    Signal.CONT.sendTo(jfathom.pid());
  }

  private void assertFree() {
    assertThat(Proc.isTraced(target.pid())).as("traced after %s", counts).isFalse();
    assertThat(Proc.threadStates(target.pid())).as("after %s", counts).doesNotContain("t", "T");
  }
}
