package dev.jfathom.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jfathom.linux.proc.Host;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.Workload;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Records from a second JVM, which has been deprived of something. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FewerRightsTest {
  private static final List<String> NO_CAPABILITIES = List.of("setpriv", "--bounding-set=-all");
  private static final String IOCTL = "16";
  private static final String PERF_EVENT_OPEN = "298";
  private static final String PROCESS_VM_READV = "310";

  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
    Machine.needsPerf();
  }

  @Test
  void withoutCapabilitiesKernelTimeIsShownAsUnsampled() throws Exception {
    Machine.needsRoot();
    Machine.needsTool("setpriv");
    assumeTrue(Host.perfParanoia() == 2, "kernel.perf_event_paranoid is not 2");
    List<String> smallLimit = join(List.of("prlimit", "--memlock=65536"), NO_CAPABILITIES);
    try (Workload target = new Workload(join(NO_CAPABILITIES, Workload.command("kernel")))) {
      assertThat(recordUnder(smallLimit, target))
          .contains(Shortfall.KERNEL + "=", "Time in the kernel was not sampled");
    }
  }

  @Test
  void namesTheUserThatOwnsTheTarget() throws Exception {
    Machine.needsRoot();
    Machine.needsTool("setpriv");
    List<String> nobody = List.of("setpriv", "--reuid=65534", "sh", "-c", "echo ready; read x");
    try (Workload target = new Workload(nobody)) {
      assertThat(recordUnder(NO_CAPABILITIES, target))
          .contains("belongs to user 65534", "CAP_SYS_PTRACE");
    }
  }

  @Test
  void namesTheCallThatSeccompForbids() throws Exception {
    try (Workload target = Workload.start("idle")) {
      assertThat(recordUnder(Workload.command("deny", PERF_EVENT_OPEN), target))
          .contains("by holding a thread, because a seccomp filter forbids perf_event_open");
      assertThat(recordUnder(Workload.command("deny", PROCESS_VM_READV), target))
          .contains("seccomp filter forbids process_vm_readv");
    }
  }

  @Test
  void holdsThreadsWhenTheTargetsEventsCannotBeSetUp() throws Exception {
    try (Workload target = Workload.start("idle")) {
      assertThat(recordUnder(Workload.command("deny", IOCTL), target))
          .contains("by holding a thread, because");
    }
  }

  @Test
  void recordsThousandsOfThreadsWithFewDescriptors() throws Exception {
    Machine.needsTool("prlimit");
    try (Workload target = Workload.start("marked", "2000")) {
      assertThat(recordUnder(List.of("prlimit", "--nofile=1024"), target))
          .contains("busiest threads were sampled", "raise ulimit -n")
          .doesNotContain("sampledShare=0.0,");
    }
  }

  @Test
  void holdsMoreThreadsThanItHasDescriptorsFor() throws Exception {
    Machine.needsTool("prlimit");
    List<String> limited =
        join(List.of("prlimit", "--nofile=96"), Workload.command("deny", PERF_EVENT_OPEN));
    try (Workload target = Workload.start("napping", "60")) {
      assertThat(recordUnder(limited, target))
          .contains("by holding a thread", "wholeDuration=true");
    }
  }

  private static String recordUnder(List<String> wrapper, Workload target) throws IOException {
    List<String> command = join(wrapper, Workload.java(Outcome.class, "" + target.pid()));
    Process profiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = profiler.inputReader().readAllLines();
    profiler.onExit().join();
    assertThat(lines).hasSize(1);
    return lines.getFirst();
  }

  private static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
