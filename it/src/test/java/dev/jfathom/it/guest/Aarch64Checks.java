package dev.jfathom.it.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jfathom.Inlining;
import dev.jfathom.Recording;
import dev.jfathom.Snapshot;
import dev.jfathom.Target;
import dev.jfathom.TargetThread;
import dev.jfathom.it.benchmark.Truths;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.JvmFlags;
import dev.jfathom.it.harness.Proc;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Result;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Runs in the guest. Each argument is a check and a JDK release, as in {@code split:17}. */
public final class Aarch64Checks {
  private static final int UNTIL_KILLED = 36_000;
  private static final List<String> ENGINES = List.of("bpf", "perf", "stop");
  private static final List<String> FLAGS = Command.words("-Xmx64m", JvmFlags.EXACT);
  private static final double COMPLETE = 0.995;
  private static final int STANDARD_ERRORS = 5;

  private final Jdk jdk;

  private Aarch64Checks(Jdk jdk) {
    this.jdk = jdk;
  }

  public static void main(String[] args) {
    int failures = 0;
    for (String argument : args) {
      String[] parts = argument.split(":", -1);
      Jdk jdk = parts.length > 1 ? Guest.jdk(Integer.parseInt(parts[1])) : Jdk.current();
      try {
        new Aarch64Checks(jdk).run(parts[0]);
        System.out.println(argument + " passed");
      } catch (AssertionError | IOException | RuntimeException failure) {
        System.out.println(argument + " FAILED");
        failure.printStackTrace(System.out);
        failures++;
      }
    }
    System.exit(failures);
  }

  private void run(String check) throws IOException {
    switch (check) {
      case "self" -> walkSelf();
      case "smoke" -> smoke("perf");
      case "bpf" -> smoke("bpf");
      case "split" -> withEachEngine("Split", Aarch64Checks::assertSplit);
      case "stubs" -> withEachEngine("Stubs", Aarch64Checks::assertStubs);
      case "chain" -> withEachEngine("Chain", Aarch64Checks::assertChain);
      case "virtual" -> virtual(List.of());
      case "virtual-interpreted" ->
          virtual(
              List.of("-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Virtual::level1*"));
      case "library" -> library();
      case "counters" -> counters();
      case "waits" -> dumpWaits();
      case "wall" -> wall();
      case "top" -> top();
      case "locks" -> locks();
      case "alloc" -> allocations();
      case "core" -> core();
      case "launch" -> launch();
      default -> throw new IllegalArgumentException("no check is called " + check);
    }
  }

  private static void walkSelf() {
    try (Target self = Target.ofCurrentProcess()) {
      Snapshot snapshot = self.snapshotCurrentThread();
      String frames = snapshot.frames(Inlining.INCLUDE).toString();

      assertThat(frames).containsSubsequence("walkSelf", "Aarch64Checks.run", "main", "libjli.so");
      assertThat(snapshot.status()).as(frames).isEqualTo(Snapshot.Status.COMPLETE);
    }
  }

  /**
   * Checks only properties that do not depend on the number of samples, and records until there are
   * some.
   */
  private void smoke(String engine) throws IOException {
    try (Running target = start("Split", UNTIL_KILLED)) {
      Collapsed whole = new Collapsed(List.of());
      for (int i = 0; i < 40 && whole.total() == 0; i++) {
        whole =
            InThisJvm.recordFor(5, target.pid(), "--engine", engine, "-i", "20ms")
                .under("Split.main", "Split.runFor")
                .where(stack -> stack.has("Split.kernel") && !Truths.isMarked(stack));
      }
      assertThat(whole.total()).as("whole stacks of Split.kernel").isPositive();
    }
  }

  private void withEachEngine(String workload, Consumer<Collapsed> truth) throws IOException {
    try (Running target = start(workload, UNTIL_KILLED)) {
      for (String engine : ENGINES) {
        Collapsed all = InThisJvm.record(target, "--engine", engine, "-i", "10ms");
        assertComplete(workload + ", " + engine, all);
        truth.accept(all.where(s -> s.root().startsWith("[main ") && !Truths.isMarked(s)));
      }
    }
  }

  private static void assertSplit(Collapsed main) {
    Collapsed kernel = main.under("Split.kernel");
    assertShare(kernel, "Split$Sixty.run", 0.6);
    assertShare(kernel, "Split$Thirty.run", 0.3);
    assertShare(kernel, "Split$Ten.run", 0.1);
  }

  private static void assertStubs(Collapsed main) {
    assertThat(main.where(stack -> !stack.frames().get(1).equals("Stubs.main")).stacks()).isEmpty();
    for (String phase : List.of("Copy", "Itable", "Vtable", "Pow", "Sin", "Crc", "Clock")) {
      assertShare(main, "Stubs$" + phase + ".run", 1.0 / 7);
    }
  }

  private static void assertChain(Collapsed main) {
    assertThat(main.total()).isPositive();
    assertThat(main.where(Truths::isImpossibleChain).stacks()).isEmpty();
  }

  /** Perf alone cannot see frames in the heap, and has to say so. */
  private void virtual(List<String> flags) throws IOException {
    try (Running target = start(flags, "Virtual", UNTIL_KILLED, 4)) {
      for (String engine : ENGINES) {
        Collapsed burning =
            InThisJvm.record(target, "--engine", engine, "-i", "10ms").under("Virtual.burn");
        assertThat(burning.total()).isPositive();
        assertThat(burning.where(s -> !Truths.hasAllLevels(s) && !Truths.isMarked(s)).stacks())
            .isEmpty();
        if (!engine.equals("perf")) {
          assertComplete("Virtual, " + engine, burning);
        }
      }
    }
  }

  /** The kernel does not tell where a waiting thread's link register points. */
  private void dumpWaits() throws IOException {
    try (Running target = startWaits()) {
      assertWaits(InThisJvm.run("dump", target.pid()));
    }
  }

  private void core() throws IOException {
    Path folder = Files.createTempDirectory("core");
    try (Running target = Cores.startWaits(List.of(), jdk, folder)) {
      Path core = Cores.byKernel(target, folder);
      assertWaits(InThisJvm.run("dump", "--core", core));
      Files.createDirectories(keptCore(jdk.release()).getParent());
      Command.of("dd", "bs=4M", "if=" + core, "of=" + keptCore(jdk.release())).run().succeeded();
      Files.delete(core);
    }
  }

  /** Where the check "core" leaves its file for the host. */
  static Path keptCore(int release) {
    return Project.BUILD.resolve("aarch64/core-" + release);
  }

  static void assertWaits(String dump) {
    assertThat(dump)
        .containsSubsequence("\"sleeper\"", "libc.so.6", "libjvm.so", "at Waits.sleep(Waits.java:")
        .containsSubsequence("\"blocked\"", "at Waits.block(Waits.java:", "- waiting to lock")
        .containsSubsequence("\"spinner\"", "at Waits.spin(Waits.java");
  }

  private void wall() throws IOException {
    try (Running target = startWaits()) {
      Collapsed all = InThisJvm.record(target, "-e", "wall", "-i", "200ms");
      assertComplete("Waits, wall", all);
      Collapsed named = all.where(stack -> stack.hasMatch("Waits\\.(sleep|park|block|read)"));
      for (String method : List.of("sleep", "park", "block", "read")) {
        assertShare(named, "Waits." + method, 0.25);
      }
      assertThat(named.under("Waits.park").shareUnder("sys_futex_[k]")).isGreaterThan(0.9);
      assertThat(target.finish().stdout()).endsWith("wakeups 0\n");
    }
  }

  private void top() throws IOException {
    try (Running target = startWaits()) {
      assertThat(InThisJvm.run("top", "-d", 20, target.pid())).contains("Waits.spin", "sleeper");
    }
  }

  /** ZGC colours its references differently here. */
  private void locks() throws IOException {
    try (Running target = start(List.of("-XX:+UseZGC"), "Locks")) {
      assertThat(InThisJvm.run("dump", target.pid()))
          .contains("Found 2 deadlocks", "(a Locks$Inner)", "(a Locks$Busy)", "(a Locks$Gong)")
          .doesNotContain("unavailable", "[incomplete", "[guessed");
      assertThat(
              InThisJvm.record(target, "-e", "lock")
                  .where(s -> s.hasMatch("Locks\\$Left.*"))
                  .total())
          .isPositive();
    }
  }

  private void allocations() throws IOException {
    try (Running target = start(List.of("-Xmx128m"), "Allocates")) {
      target.type(UNTIL_KILLED + "\n");
      Collapsed bytes = InThisJvm.record(target, "-e", "alloc");
      assertThat(bytes.under("Allocates.small", "Allocates$Node_[i]").total())
          .as("%s", bytes)
          .isPositive();
    }
  }

  private void counters() throws IOException {
    try (Running target = startWaits()) {
      System.out.print(InThisJvm.run("list"));
      Collapsed switches = InThisJvm.record(target, "-e", "context-switches", "-i", 1);
      assertThat(switches.under("Waits.spin").total()).as("%s", switches).isPositive();
    }
  }

  private void library() throws IOException {
    try (Running waits = startWaits();
        Target target = Target.ofProcess(waits.pid())) {
      for (String method : List.of("spin", "park")) {
        TargetThread thread =
            target.threads().stream()
                .filter(t -> t.name().startsWith(method))
                .findAny()
                .orElseThrow();
        Snapshot snapshot = target.snapshot(thread).orElseThrow();
        assertThat(snapshot.frames(Inlining.INCLUDE).toString())
            .containsSubsequence("Waits." + method, "Thread.run");
        assertThat(snapshot.status()).isEqualTo(Snapshot.Status.COMPLETE);
      }
      Path file = Files.createTempFile("profile", ".collapsed");
      try (Recording recording = Recording.ofProcess(waits.pid()).start()) {
        Duration enough = Proc.cpuTime(waits.pid()).plusSeconds(5);
        waits.await("five seconds of work", () -> Proc.cpuTime(waits.pid()).compareTo(enough) > 0);
        recording.stop().write(file);
      }
      assertThat(Collapsed.read(file).under("Waits.spin").total()).isPositive();
    }
  }

  private Running startWaits() {
    Running waits = start("Waits", 0);
    // The threads may not have reached their waits yet.
    waits.await("one running thread", () -> Proc.hasOneRunningThread(waits.pid()));
    return waits;
  }

  /** The one check that goes through the launcher. The jar's class archive is the host's. */
  private void launch() throws IOException {
    Path jar = Files.copy(Project.JAR, Files.createTempDirectory("jar").resolve("jfathom.jar"));
    Result result =
        Command.of(
                Project.LAUNCHER,
                "-o",
                "collapsed",
                "-i",
                "50ms",
                "-f",
                jar + ".out",
                "--",
                jdk.command(List.of(), "Split", 10))
            .with("JFATHOM_JAR", jar)
            .run();
    assertThat(result.succeeded().stderr()).contains("Recorded Split");
    assertThat(Collapsed.read(Path.of(jar + ".out")).under("Split.main", "Split.runFor").total())
        .isPositive();
  }

  private Running start(String workload, Object... arguments) {
    return start(List.of(), workload, arguments);
  }

  /** A busy target would otherwise take half of the one CPU while jfathom warms up. */
  private Running start(List<String> moreFlags, String workload, Object... arguments) {
    List<String> flags = Command.words(FLAGS, Guest.signing(jdk), moreFlags);
    return Workload.start(Command.of("nice", jdk.command(flags, workload, arguments)));
  }

  private void assertComplete(String what, Collapsed samples) {
    Collapsed marked = samples.where(Truths::isMarked);
    System.out.printf("%s, %s: %d of %d marked%n", jdk, what, marked.total(), samples.total());
    assertThat(1 - samples.share(Truths::isMarked))
        .as("%s", marked)
        .isGreaterThanOrEqualTo(COMPLETE);
  }

  private static void assertShare(Collapsed samples, String frame, double truth) {
    double share = samples.shareUnder(frame);
    double error = Math.sqrt(truth * (1 - truth) / samples.total());
    System.out.printf("  %s %.1f%% of %d%n", frame, 100 * share, samples.total());
    assertThat(share).as(frame).isCloseTo(truth, within(0.02 + STANDARD_ERRORS * error));
  }
}
