package dev.jfathom.it.proof;

import static dev.jfathom.it.harness.JvmFlags.SEALED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Quality;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.OtherCpu;
import dev.jfathom.it.harness.Project;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.it.proof.Audit.Sample;
import dev.jfathom.recorder.EngineChoice;
import dev.jfathom.recorder.Recording;
import dev.jfathom.recorder.RecordingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real programs from a cold start, under the bytecode oracle: every tier, class loading,
 * deoptimisation, exceptions, the JIT and the GC. With {@code -Dproof.seconds=N} each program is
 * recorded for that long on every JDK.
 */
class RealProgramsTest {
  private static final Integer LONG_RUN_SECONDS = Integer.getInteger("proof.seconds");
  private static final int SECONDS = LONG_RUN_SECONDS == null ? 5 : LONG_RUN_SECONDS;
  private static final Duration INTERVAL = Duration.ofMillis(1);

  /** Ends a target that outlives its test. */
  private static final int TARGET_SECONDS = SECONDS + 120;

  private static final double MAX_INCOMPLETE = 0.0005;

  /** One stall on a busy host marks a run of samples, which only a long recording averages out. */
  private static final double MAX_LATE = LONG_RUN_SECONDS == null ? 0.02 : MAX_INCOMPLETE;

  /** A new thread can be sampled in a socket call in the millisecond before it is handed over. */
  private static final double MAX_CUT_IN_SOCKETS = 0.003;

  private static final double MAX_GUESSED = 0.002;
  private static final double MAX_WRONG = 0.0001;

  /** How often a bound may be exceeded by chance if the true share is just as promised. */
  private static final double FALSE_ALARMS = 1e-5;

  static Stream<Integer> compilerReleases() {
    return releases(Jdk.longTerm().stream().map(Jdk::release).toArray(Integer[]::new));
  }

  static Stream<Integer> databaseReleases() {
    return releases(8, 11, 17, 25);
  }

  static Stream<Integer> webServerReleases() {
    return releases(8, 11, 21, 25);
  }

  @ParameterizedTest
  @MethodSource("compilerReleases")
  void compiler(int release) throws IOException {
    Audit audit = audit(Jdk.of(release), "CompileLoop", Project.COMPILE_LOOP_INPUT, 0);

    assertThat(audit.samples)
        .filteredOn(sample -> sample.thread().equals("main") && !sample.isMarked())
        .extracting(sample -> sample.stack().getFirst().routine().owner())
        .containsOnly("CompileLoop");
    for (FrameKind kind :
        List.of(FrameKind.INTERPRETED, FrameKind.BASELINE, FrameKind.COMPILED, FrameKind.INLINED)) {
      assertThat(count(audit, frame -> frame.kind() == kind && isIn("com/sun/tools/", frame)))
          .as("javac's %s frames", kind)
          .isPositive();
    }
    List<Sample> ofJit =
        audit.samples.stream().filter(s -> s.thread().equals("C2 CompilerThread0")).toList();
    assertThat(ofJit)
        .filteredOn(
            s -> has(s, f -> f.routine().name().equals("CompileBroker::compiler_thread_loop")))
        .hasSizeGreaterThan((int) (0.98 * ofJit.size()));
  }

  @ParameterizedTest
  @MethodSource("databaseReleases")
  @Tag("slow")
  void database(int release) throws IOException {
    Audit audit = audit(Jdk.of(release), "Database");

    assertThat(count(audit, frame -> isIn("org/h2/server/", frame)))
        .isGreaterThan(audit.total() / 20);
  }

  @ParameterizedTest
  @MethodSource("webServerReleases")
  @Tag("slow")
  void webServer(int release) throws IOException {
    Audit audit = audit(Jdk.of(release), "WebServer");

    assertThat(count(audit, frame -> isIn("WebServer$Squares", frame)))
        .isGreaterThan(audit.total() / 50);
  }

  @Test
  @Tag("slow")
  void onI386() throws IOException {
    audit(OtherCpu.i386Jdk(), "CompileLoop", Project.COMPILE_LOOP_INPUT, 0);
    if (LONG_RUN_SECONDS != null) {
      audit(OtherCpu.i386Jdk(), "Database");
      audit(OtherCpu.i386Jdk(), "WebServer");
    }
  }

  private static Stream<Integer> releases(Integer... usual) {
    return LONG_RUN_SECONDS == null ? Stream.of(usual) : Jdk.all().stream().map(Jdk::release);
  }

  /** Records a program, and asserts what holds for every one. */
  private static Audit audit(Jdk jdk, String program, Object... arguments) throws IOException {
    List<Path> classPath = new ArrayList<>(ClassFiles.jarsIn(Project.WORKLOAD_LIBRARIES));
    classPath.addFirst(Project.WORKLOADS);
    String joined = classPath.stream().map(Path::toString).collect(joining(":"));
    Profile profile =
        record(
            Command.of(
                jdk.java(), SEALED, "-cp", joined, program, TARGET_SECONDS, List.of(arguments)));
    try (ClassFiles classes = new ClassFiles(jdk, classPath)) {
      Audit audit = new Audit(profile, new BytecodeOracle(classes));
      double dropped = audit.shareNoticed(0);
      double doubled = audit.shareNoticed(2);
      System.out.printf(
          "%s on %s: notices %.1f%% of dropped and %.1f%% of doubled frames; %s%n",
          program, jdk, 100 * dropped, 100 * doubled, audit);
      assertThat(audit.total()).as("samples").isGreaterThan(500);
      assertRare(audit.incomplete, audit.total(), MAX_INCOMPLETE);
      assertRare(audit.late, audit.total(), MAX_LATE);
      assertRare(audit.cutInSockets, audit.total(), MAX_CUT_IN_SOCKETS);
      assertRare(audit.guessed, audit.total(), MAX_GUESSED);
      assertRare(audit.wrong, audit.total(), MAX_WRONG);
      assertThat(audit.shareJudged()).as("calls judged").isGreaterThan(0.95);
      assertThat(dropped).as("dropped frames noticed").isGreaterThan(0.75);
      assertThat(doubled).as("doubled frames noticed").isGreaterThan(0.75);
      // Each thread leaves part of a period unsampled on each CPU, and the servers have many.
      Quality quality = Quality.of(profile);
      assertThat(
              quality.cpuShare().orElseThrow() * (1 + (double) quality.lost() / quality.samples()))
          .as("CPU time seen or counted as lost: %s", quality)
          .isBetween(program.equals("CompileLoop") ? 0.97 : 0.9, 1.1);
      return audit;
    }
  }

  private static Profile record(Command command) {
    RecordingOptions options =
        new RecordingOptions(
            INTERVAL, Duration.ofSeconds(SECONDS), false, false, EngineChoice.AUTO);
    try (Running target = Workload.start(command);
        Recording recording = Recording.attach(target.pid(), options)) {
      Profile profile = recording.run(_ -> {});
      assertThat(target.stdout() + target.stderr()).isEqualTo("ready\n");
      return profile;
    }
  }

  /** Allows as many faults as a Poisson distribution with the promised mean explains. */
  private static void assertRare(Faults faults, long samples, double promised) {
    double mean = samples * promised;
    long allowed = 0;
    double logChance = -mean;
    for (double covered = Math.exp(logChance);
        covered < 1 - FALSE_ALARMS;
        covered += Math.exp(logChance)) {
      allowed++;
      logChance += Math.log(mean / (double) allowed);
    }
    assertThat(faults.total()).as("of %d samples:%s", samples, faults).isLessThanOrEqualTo(allowed);
  }

  private static long count(Audit audit, Predicate<Frame> wanted) {
    return audit.samples.stream().filter(s -> has(s, wanted)).mapToLong(Sample::count).sum();
  }

  private static boolean has(Sample sample, Predicate<Frame> wanted) {
    return sample.stack().stream().anyMatch(wanted);
  }

  private static boolean isIn(String prefix, Frame frame) {
    return frame.routine().owner().startsWith(prefix);
  }
}
