package dev.jfathom.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** What jfathom said of a process. Stacks start with their thread. */
record Profiled(Collapsed all, String summary) {
  /** Chance exceeds this many standard errors about once in two million times. */
  private static final int STANDARD_ERRORS = 5;

  /**
   * A command prefix that raises jfathom's priority, so that other tests do not delay its walks.
   */
  static final List<String> URGENT = Machine.IS_ROOT ? List.of("nice", "-n", "-20") : List.of();

  /** Records until the options end it or the target exits. */
  static Profiled attach(Running target, Object... options) {
    return of(start(List.of(), target, options).finish());
  }

  /** Records a workload that starts at a byte of input, says "done", and waits for another. */
  static Profiled whole(Running target, Object... options) {
    try (Running jfathom = begin(URGENT, target, options)) {
      target.type("\n");
      target.awaitStdout("done\n");
      jfathom.signal("TERM");
      return of(jfathom.finish());
    }
  }

  /**
   * Records with jfathom stopped most of the time, so that samples are walked only after the target
   * has done a good deal more work.
   */
  static Profiled late(Running target, Object... options) {
    try (Running jfathom = begin(target, options)) {
      for (int pause = 0; pause < 4; pause++) {
        target.awaitWork(target.pid(), Duration.ofMillis(50));
        jfathom.signal("STOP");
        target.awaitWork(target.pid(), Duration.ofMillis(300));
        jfathom.signal("CONT");
      }
      jfathom.signal("TERM");
      return of(jfathom.finish());
    }
  }

  /**
   * Records until the target has used so much CPU time, with jfathom never waiting for a CPU while
   * the target runs: the two share one, on which jfathom has the higher priority. A busy host then
   * slows both alike.
   */
  static Profiled promptly(Running target, Duration work, Object... options) {
    Machine.requireProgram("taskset");
    String allowed = Command.of("taskset", "-pc", target.pid()).run().succeeded().stdout();
    String cpu = allowed.replaceAll("(?s).*: (\\d+).*", "$1");
    Command.of("taskset", "-apc", cpu, target.pid()).run().succeeded();
    if (!Machine.IS_ROOT) {
      // Only root can raise jfathom's priority, but anyone can lower the target's.
      Command.of("sh", "-c", "renice -n 19 -p $(ls /proc/$0/task)", target.pid()).run().succeeded();
    }
    try (Running jfathom = begin(List.of(URGENT, "taskset", "-c", cpu), target, options)) {
      target.awaitWork(target.pid(), work);
      jfathom.signal("TERM");
      return of(jfathom.finish());
    }
  }

  /** Returns once the recording runs. */
  static Running begin(Running target, Object... options) {
    return begin(List.of(), target, options);
  }

  private static Running begin(List<?> wrapper, Running target, Object... options) {
    Running jfathom = start(wrapper, target, options);
    jfathom.await("the recording", () -> Proc.isRecording(jfathom.pid()));
    return jfathom;
  }

  private static Running start(List<?> wrapper, Running target, Object... options) {
    return Command.jfathomBehind(wrapper, "-t", "-o", "collapsed", List.of(options), target.pid())
        .start();
  }

  static Profiled of(Result result) {
    return new Profiled(Collapsed.parse(result.succeeded().stdout()), result.stderr());
  }

  /** The stacks of the threads with this name, without the thread's frame. */
  Collapsed thread(String name) {
    return withoutThreads(all.thread(name));
  }

  /** The real samples of all threads, without the thread's frame. */
  Collapsed samples() {
    return withoutThreads(all).where(stack -> !stack.root().equals("[unsampled]"));
  }

  static boolean isComplete(Stack stack) {
    return reachesRoot(stack) && !stack.root().equals("[guessed]");
  }

  static boolean reachesRoot(Stack stack) {
    return !stack.root().startsWith("[incomplete");
  }

  /**
   * Asserts a share within sampling error, plus a margin for work that the true share leaves out.
   */
  static void assertShare(Collapsed stacks, Predicate<Stack> part, double truth, double margin) {
    double error = Math.sqrt(truth * (1 - truth) / stacks.total());
    assertThat(stacks.share(part))
        .as("share in %s", stacks)
        .isCloseTo(truth, within(margin + STANDARD_ERRORS * error));
  }

  /** Asserts that no more samples fail than chance explains, if the true share is as promised. */
  static void assertAtLeast(Collapsed stacks, Predicate<Stack> good, double promised) {
    Collapsed bad = stacks.where(good.negate());
    double expected = stacks.total() * (1 - promised);
    assertThat(stacks.total()).as("samples").isGreaterThan(50);
    assertThat((double) bad.total())
        .as("of %d samples these fail: %s", stacks.total(), bad)
        .isLessThanOrEqualTo(expected + 3 * Math.sqrt(expected) + 1);
  }

  private static Collapsed withoutThreads(Collapsed stacks) {
    return new Collapsed(
        stacks.stacks().stream()
            .map(s -> new Stack(s.frames().subList(1, s.frames().size()), s.count()))
            .toList());
  }
}
