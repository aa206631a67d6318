package dev.jfathom.elf;

import static dev.jfathom.elf.LiveProcess.BY_PATH;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.SteppedProgram.Walk;
import dev.jfathom.elf.testing.Tools;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks a real process from every instruction that it executes. */
@Tag("external")
class NativeUnwinderTest {
  @TempDir static Path directory;
  private static Path program;

  @BeforeAll
  static void build() throws Exception {
    program = SteppedProgram.build(directory.resolve("stepped"), "-fcf-protection=none");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Wl,-z,lazy",
        "-O0 -no-pie -Wl,--build-id=none,-z,noseparate-code",
        "-fcf-protection -Wl,-z,ibtplt,-z,lazy",
        "-Wl,--no-eh-frame-hdr"
      })
  void everyInstructionLeadsToTheRoot(String flags) throws Exception {
    Path variant = SteppedProgram.build(directory.resolve("variant"), flags.split(" ", -1));
    try (SteppedProgram target = new SteppedProgram(variant, BY_PATH)) {
      List<Walk> walks = target.walkEveryInstruction("calls");

      assertComplete(walks);
      assertThat(walks)
          .extracting(Walk::aboveMain)
          .contains(
              "leaf saves_registers realigns_stack scenario main",
              "qsort@plt calls_libraries scenario main")
          .anyMatch(stack -> stack.matches("compare .*qsort.* calls_libraries scenario main"));
      assertThat(walks)
          .extracting(walk -> walk.frames().getFirst().withoutAddress().routine())
          .contains(new Routine("[vdso]", "clock_gettime", "", ""));
    }
  }

  @Test
  void aSignalHandlerLeadsToTheInterruptedCode() throws Exception {
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      List<Walk> walks = target.walkEveryInstruction("signal");

      assertComplete(walks);
      assertThat(walks)
          .extracting(Walk::aboveMain)
          .anyMatch(stack -> stack.matches("leaf on_signal \\S+ .*raise scenario main"))
          .anyMatch(stack -> stack.matches("(libc.so.6|__restore_rt) .*raise scenario main"));
      // One byte before the faulting instruction is not in its function.
      assertThat(walks)
          .filteredOn(walk -> walk.names().contains("on_fault"))
          .isNotEmpty()
          .allMatch(walk -> walk.aboveMain().endsWith("faults_at_once scenario main"));
    }
  }

  @Test
  void codeWithoutTablesIsALeafOrHasAFramePointer() throws Exception {
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      List<Walk> walks = target.walkEveryInstruction("bare");

      assertThat(walks).extracting(Walk::reason).containsOnly(StopReason.ROOT);
      assertThat(walks.stream().filter(walk -> !walk.guessed()).map(Walk::aboveMain))
          .containsOnly(
              "scenario main",
              "bare_leaf scenario main",
              "bare_framed scenario main",
              "leaf bare_framed scenario main");
      // Between the push of rbp and the move that follows it, neither rule holds.
      assertThat(walks).filteredOn(Walk::guessed).hasSizeLessThanOrEqualTo(1);
    }
  }

  @Test
  void theLoadersEntryCodeIsARoot() throws Exception {
    // A preinit function runs on top of the loader's entry code. This one steps, and then waits.
    String source =
        Tools.resource("stepped.c")
            + "__attribute__((section(\".preinit_array\"))) void *early = main;";
    Path early = Tools.gcc(directory.resolve("early"), source);
    try (SteppedProgram target = new SteppedProgram(early, BY_PATH)) {
      Walk walk = target.walkEveryInstruction("calls").getFirst();

      assertThat(walk.reason()).isEqualTo(StopReason.ROOT);
      assertThat(walk.guessed()).isFalse();
      assertThat(walk.frames().getLast().routine().owner()).startsWith("ld-");
    }
  }

  @Test
  void aShortCopyIsReportedAsSuch() throws Exception {
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      for (StackSnapshot snapshot : target.step("calls")) {
        List<String> whole = target.walk(snapshot).names();
        snapshot.prepareStack(snapshot.stackStart(), 2 * Long.BYTES);
        Walk cut = target.walk(snapshot);

        assertThat(cut.reason()).isEqualTo(StopReason.COPY_EXHAUSTED);
        assertThat(whole).startsWith(cut.names().toArray(String[]::new));
      }
    }
  }

  @Test
  void aCachedWalkAllocatesNothing() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (SteppedProgram target = new SteppedProgram(program, BY_PATH)) {
      List<StackSnapshot> snapshots = target.step("calls");
      snapshots.addAll(target.step("signal"));
      snapshots.addAll(target.step("bare"));
      long least = Long.MAX_VALUE;
      // The JVM itself allocates now and then, as when it compiles a method.
      for (int round = 0; round < 10; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < snapshots.size(); i++) {
          target.walker.walk(snapshots.get(i));
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }

      assertThat(least).isZero();
    }
  }

  private static void assertComplete(List<Walk> walks) {
    assertThat(walks).isNotEmpty();
    for (Walk walk : walks) {
      assertThat(walk.reason()).as("%s", walk.names()).isEqualTo(StopReason.ROOT);
      assertThat(walk.guessed()).as("%s", walk.names()).isFalse();
      assertThat(walk.names()).containsSequence("scenario", "main").endsWith("_start");
    }
  }
}
