package dev.jfathom.it.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Shapes;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.inspect.CoreThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks jfathom's dump of a core of {@code shapes crash} against the known stacks and gdb's. */
public final class GdbAgreement {
  private static final Pattern THREAD_OR_PC =
      Pattern.compile("^Thread .*LWP (\\d+).*:$|^\\$\\d+ = 0x(\\p{XDigit}+)$", Pattern.MULTILINE);

  private GdbAgreement() {}

  /**
   * Moves the program's folder, which holds its libraries and the file "core", into a sysroot
   * there. Nothing is then found at the paths that the core names.
   */
  public static void check(Path builtProgram) throws IOException {
    Path built = builtProgram.getParent();
    Path sysroot = Files.createDirectory(Path.of(built + "-root"));
    Path folder = Path.of(sysroot + built.toString());
    Files.createDirectories(folder.getParent());
    Files.move(built, folder);
    check(folder.resolve(builtProgram.getFileName()), sysroot);
  }

  /** For a program that is in a sysroot already, with the file "core" beside it. */
  static void check(Path program, Path sysroot) {
    Path core = program.resolveSibling("core");
    ThreadDump dump;
    try (CoreThreads source = new CoreThreads(core, sysroot)) {
      dump = Dumper.dump(source);
    }
    Map<Integer, List<Long>> byGdb = pcsByGdb(program, sysroot);

    assertThat(dump.notes()).isEmpty();
    assertThat(dump.crash().description()).isEqualTo("SIGSEGV at address 0x10, then SIGABRT");
    assertThat(dump.threads())
        .map(thread -> functionsIn(thread.stack().frames()))
        .containsExactlyInAnyOrder(Shapes.CRASH, Shapes.SLEEPER, Shapes.SORTER);
    for (DumpedThread thread : dump.threads()) {
      List<StackFrame> frames = thread.stack().frames();
      List<Long> pcs = byGdb.get(thread.os().tid());
      assertThat(thread.stack().stopReason()).as("%s", frames).isEqualTo(StopReason.ROOT);
      assertThat(thread.stack().guessed()).as("%s", frames).isFalse();
      // gdb may give up in the C library's first frames, but not before.
      assertThat(frames).map(StackFrame::pc).startsWith(pcs.toArray(Long[]::new));
      assertThat(functionsIn(frames.subList(0, pcs.size()))).isEqualTo(functionsIn(frames));
    }
  }

  private static String functionsIn(List<StackFrame> frames) {
    return Shapes.functionsIn(
        frames.reversed().stream().map(frame -> frame.frame().routine().name()).toList());
  }

  private static Map<Integer, List<Long>> pcsByGdb(Path program, Path sysroot) {
    Machine.requireProgram("gdb-multiarch");
    String printed =
        Command.of(
                List.of("gdb-multiarch", "-batch", "-nx", "-iex", "set sysroot " + sysroot),
                List.of("-iex", "set auto-load off", "-ex", "set backtrace past-main"),
                List.of("-ex", "thread apply all frame apply all -q -s print/x $pc"),
                List.of(program, program.resolveSibling("core")))
            .without("DEBUGINFOD_URLS")
            .run()
            .stdout();
    Map<Integer, List<Long>> pcs = new HashMap<>();
    List<Long> ofThread = new ArrayList<>();
    for (Matcher line = THREAD_OR_PC.matcher(printed); line.find(); ) {
      if (line.group(1) != null) {
        ofThread = new ArrayList<>();
        pcs.put(Integer.valueOf(line.group(1)), ofThread);
      } else {
        ofThread.add(Long.parseUnsignedLong(line.group(2), 16));
      }
    }
    assertThat(pcs).as(printed).hasSize(3);
    return pcs;
  }
}
