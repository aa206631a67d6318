package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static dev.jfathom.it.confined.Stage.JDK;
import static dev.jfathom.it.harness.SystemCalls.IOCTL;
import static dev.jfathom.it.harness.SystemCalls.PERF_EVENT_OPEN;
import static dev.jfathom.it.harness.SystemCalls.PROCESS_VM_READV;
import static dev.jfathom.it.harness.Workload.denying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.linux.proc.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One user's JVM, and profilers that each lack something. */
class FewRightsTest {
  private static final int OWNER = 61001;
  private static final int STRANGER = 61002;
  private static final List<String> NO_CAPABILITIES = List.of("setpriv", "--bounding-set=-all");

  private static Stage stage;
  private static List<String> asOwner;
  private static Running target;

  @BeforeAll
  static void startTheTarget(@TempDir Path folder) throws IOException {
    asOwner = Machine.asUser(OWNER);
    Machine.require(Host.ptraceScope() == 0, "kernel.yama.ptrace_scope 0");
    Machine.require(Host.perfParanoia() == 2, "kernel.perf_event_paranoid 2");
    stage = new Stage(folder);
    target = stage.start(asOwner, stage.tenant(JDK));
  }

  @AfterAll
  static void endTheTarget() {
    if (target != null) {
      target.close();
    }
  }

  @Test
  void itsUserGetsPerfWithTheKernelsTimeShownAsSuch() {
    Seen seen =
        Seen.recordTenant(stage, asOwner, target.pid(), "[unsampled]", "[kernel time not allowed]");

    assertThat(seen.summary())
        .contains("perf engine", "BPF needs root", "Time in the kernel was not sampled");
    Seen.dumpTenant(stage, asOwner, target.pid());
  }

  @Test
  void rootGetsTheKernelsFramesToo() {
    Seen seen = Seen.recordTenant(stage, AS_WE_ARE, target.pid(), "vfs_read_[k]");

    assertThat(seen.summary())
        .containsPattern("(bpf|perf) engine")
        .doesNotContain("kernel was not sampled");
    Seen.dumpTenant(stage, AS_WE_ARE, target.pid());
  }

  @Test
  void withPerfDeniedThreadsAreSuspended() {
    List<?> filtered = List.of(denying(PERF_EVENT_OPEN), asOwner);

    assertThat(Seen.recordTenant(stage, filtered, target.pid()).summary())
        .contains("stop engine", "because a seccomp filter forbids perf_event_open");
    Seen.dumpTenant(stage, filtered, target.pid());
  }

  @Test
  void threadsAreSuspendedAlsoWhenOnlyTheTargetsEventsFail() {
    assertThat(stage.jfathom(denying(IOCTL), "-d", "10ms", target.pid()).run().stderr())
        .contains("by suspending a thread, because");
  }

  @Test
  @Tag("slow")
  void fiveThousandThreadsAreSampledWithinSmallLimits() {
    List<?> limited = List.of("prlimit", "--nofile=1024", "--memlock=65536", asOwner);
    try (Running crowd = stage.start(asOwner, stage.tenant(JDK), 5000)) {
      assertThat(Seen.recordTenant(stage, limited, crowd.pid()).summary())
          .contains("perf engine", "busiest threads were sampled", "raise ulimit -n");
      assertThat(Seen.dumpTenant(stage, limited, crowd.pid()).lines())
          .filteredOn(line -> line.contains("at Tenant.idle("))
          .hasSize(5000);
      assertThat(
              Seen.recordTenant(stage, List.of(denying(PERF_EVENT_OPEN), limited), crowd.pid())
                  .summary())
          .contains("stop engine");
    }
  }

  @Test
  void withOnlyTheRightToTraceCpuTimeIsRecordedAndWaitsAreRefused() {
    List<String> tracer = List.of("setpriv", "--bounding-set=-all,+sys_ptrace");

    Seen.recordTenant(stage, tracer, target.pid());
    assertThat(refusal(tracer, "dump", target.pid())).contains("CAP_DAC_OVERRIDE");
    assertThat(refusal(tracer, "-e", "wall", target.pid())).contains("CAP_DAC_OVERRIDE");
  }

  @Test
  void othersAreToldWhoseItIs() {
    String cause = "it belongs to user " + OWNER + "; run as that user, or run as root with CAP_";

    assertThat(refusal(Machine.asUser(STRANGER), target.pid())).contains(cause);
    assertThat(refusal(NO_CAPABILITIES, "dump", target.pid())).contains(cause);
  }

  @Test
  void aFilterOnReadingMemoryIsNamed() {
    assertThat(refusal(denying(PROCESS_VM_READV), target.pid()))
        .contains("a seccomp filter forbids process_vm_readv");
  }

  @Test
  void aTargetWithMoreCapabilitiesIsNamed() {
    try (Running shell = stage.start("sh", "-c", "echo ready; read x")) {
      assertThat(refusal(NO_CAPABILITIES, shell.pid())).contains("capabilities that we lack");
    }
  }

  @Test
  void aTargetThatIsNotDumpableIsNamed() {
    // The kernel protects a program that its user cannot read.
    List<?> unreadable = stage.after("install -m 711 /bin/sh unreadable");
    try (Running shell =
        stage.start(unreadable, asOwner, "env", "./unreadable", "-c", "echo ready; read x")) {
      assertThat(refusal(asOwner, shell.pid())).contains("it is not dumpable");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aCommandThatBecomesAProtectedProgramIsNamed(String engine) {
    List<?> wrapper = List.of(stage.after("install -m 711 /bin/sh protected"), asOwner);
    List<?> live = List.of("--engine", engine, "--loop", "1s", "-f", "-", "-o", "summary");
    try (Running jfathom =
        stage
            .jfathom(wrapper, live, "--", "env", "./protected", "-c", "echo ready; read x; :")
            .start()) {
      jfathom.await(
          "two more slices", () -> jfathom.stdout().matches("(?s).*ready(.*, cpu: ){2}.*"));

      assertThat(jfathom.finish().succeeded().stderr())
          .containsPattern("Samples are missing from .* it is not dumpable");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perf", "stop"})
  void aDescendantThatIsAProtectedProgramIsNamed(String engine) {
    List<?> wrapper = List.of(stage.after("install -m 711 /bin/sh guarded"), asOwner);
    List<?> live = List.of("--engine", engine, "--loop", "1s", "-f", "-", "-o", "summary");
    String script = "./guarded -c 'echo ready; read x'; :";
    try (Running jfathom = stage.jfathom(wrapper, live, "--", "sh", "-c", script).start()) {
      jfathom.await(
          "two more slices", () -> jfathom.stdout().matches("(?s).*ready(.*, cpu: ){2}.*"));

      assertThat(jfathom.finish().succeeded().stderr())
          .containsPattern("started guarded, whose samples are missing: .* it is not dumpable");
    }
  }

  @Test
  void aProcThatHidesOrMistakesProcessesIsNamed() {
    List<?> ownPids = Stage.unshare(AS_WE_ARE, "--pid", "--fork", "--mount");
    // The shell stays as root's process 1.
    List<?> hidden = List.of("sh", "-ec", "mount -t proc -o hidepid=2 proc /proc; \"$@\"; :", "sh");

    assertThat(refusal(List.of(ownPids, hidden, asOwner), 1)).contains("hidden by the hidepid");
    assertThat(refusal(ownPids, "--", "true")).contains("/proc belongs to another pid namespace");
  }

  private static String refusal(List<?> wrapper, Object... arguments) {
    return stage.jfathom(wrapper, arguments).run().refusal(1);
  }
}
