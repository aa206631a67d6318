package dev.jfathom.it.dotnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.dump.StackFrame;
import dev.jfathom.core.dump.ThreadDump;
import dev.jfathom.core.dump.ThreadStack;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Cores;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.dump.Dumper;
import dev.jfathom.process.inspect.CoreThreads;
import dev.jfathom.process.inspect.LiveProcess;
import dev.jfathom.process.inspect.ThreadSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Dumps of running, stopped and dead .NET processes. */
class DumpsTest {
  private static final String STAY = "Workloads.Points.Stay";

  /** The frames under Stay, innermost first, as the C# source has them. */
  private static final Map<String, List<String>> AS_WRITTEN =
      Map.ofEntries(
          point(
              "nested", "Points.Outer<TKey,TValue>.Inner<TItem>.Visit<T>(T, List<TKey>, ref int)"),
          point("async", "Asynchronous.Fetch(int)"),
          point("iterator", "Points.Numbers()"),
          point("local", "Points.WithLocalFunction.Helper()", "Points.WithLocalFunction()"),
          point("finally", "Points.InFinally()"),
          point("catch", "Points.InCatch()"),
          point("fault", "Points.AfterFault()"),
          point("replaced", "Points.Loop(int)", "Points.Start.lambda#3()"),
          point("callback", "Points.Compare(int*, int*)"),
          point("dynamic", "MadeAtRunTime"),
          point("bytes", "Plugins.Plugin.Call(Action)", "Points.FromBytes.lambda#0()"),
          point("built", "Proxies.Proxy.Forward()"));

  @ParameterizedTest
  @MethodSource(Dotnet.ALL)
  void stacksAtKnownPointsAreTheRuntimesOwn(Dotnet dotnet) {
    try (Running target = dotnet.start("Points");
        ThreadSource source = new LiveProcess(target.pid())) {
      assertPoints(Dumper.dump(source), target.stdout());
    }
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  @Tag("slow")
  void soAreThoseInTheCoresOfCreatedumpAndOfTheKernel(Dotnet dotnet, @TempDir Path folder)
      throws IOException {
    Path created = folder.resolve("created");
    Path byKernel = Files.createDirectory(folder.resolve("kernel"));
    try (Running target = Workload.start(withCores(dotnet, "Points", byKernel))) {
      Command.of(dotnet.framework().resolve("createdump"), "-f", created, target.pid())
          .run()
          .succeeded();
      for (Path core : List.of(created, Cores.byKernel(target, "SYS", byKernel))) {
        try (ThreadSource source = new CoreThreads(core, Path.of("/"))) {
          assertPoints(Dumper.dump(source), target.stdout());
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource(Dotnet.ALL)
  void ownersAndDeadlocksAreFoundInAStoppedProcess(Dotnet dotnet) {
    try (Running target = dotnet.start("Locks")) {
      target.signal("STOP");

      assertLocks(Command.jfathom("dump", target.pid()).run().succeeded().stdout(), dotnet);
    }
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  @Tag("slow")
  void andInACore(Dotnet dotnet, @TempDir Path folder) {
    try (Running target = dotnet.start("Locks")) {
      Path core = folder.resolve("created");
      Command.of(dotnet.framework().resolve("createdump"), "-f", core, target.pid())
          .run()
          .succeeded();

      assertLocks(Command.jfathom("dump", "--core", core).run().succeeded().stdout(), dotnet);
    }
  }

  private static Command withCores(Dotnet dotnet, String workload, Path folder) {
    return Dotnet.command(Cores.WRAPPER, dotnet.words(workload))
        .with("DOTNET_GCHeapHardLimit", "2000000")
        .with("MALLOC_ARENA_MAX", 1)
        .in(folder);
  }

  private static void assertLocks(String dump, Dotnet dotnet) {
    String plain = dump.replaceAll(" *<0x\\w+>| #\\d+", "");
    assertThat(plain)
        .contains(
            "Found one deadlock:",
            """
            "left":
              waiting to lock monitor (a Workloads.Locks.Ledger),
              which is held by "right"
            """,
            """
            "right":
              waiting to lock monitor (a Workloads.Locks.Account),
              which is held by "left"
            """,
            "Found 1 deadlock.",
            "- waiting on (a Workloads.Locks.Mailbox)",
            "at Workloads.Locks.Transfer(Locks.cs:")
        .containsPattern("\"sleeper\" .*\n   State: WAITING\n")
        .doesNotContainIgnoringCase("java");
    if (dotnet.release() > 8) {
      assertThat(plain)
          .contains("- waiting to lock (a System.Threading.Lock)\n\t- which is held by \"holder\"");
    }
  }

  private static void assertPoints(ThreadDump dump, String printed) {
    AS_WRITTEN.forEach((name, written) -> {
      ThreadStack stack =
          dump.threads().stream()
              .filter(t -> t.name().equals(name))
              .findAny()
              .orElseThrow()
              .stack();
      assertThat(stack).isNotNull();
      List<Frame> frames =
          stack.frames().stream()
              .map(StackFrame::frame)
              .filter(Frame::isManaged)
              .dropWhile(frame -> !spell(frame).startsWith(STAY))
              .skip(1)
              .toList();
      assertThat(stack.stopReason()).as(name).isEqualTo(StopReason.ROOT);
      assertThat(stack.guessed()).as(name).isFalse();
      assertThat(frames)
          .map(frame -> spell(frame).replace("Workloads.", ""))
          .startsWith(written.toArray(String[]::new));
      assertLines(name, frames, printed);
    });
  }

  /**
   * The runtime leaves out the frames of an exception's dispatch, and gives a catch block the line
   * of its try block. Apart from that, the frames that have lines must be the same.
   */
  private static void assertLines(String name, List<Frame> frames, String printed) {
    List<Integer> theirs =
        printed
            .lines()
            .filter(line -> line.startsWith("point " + name + " "))
            .map(line -> Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1)))
            .filter(line -> line > 0)
            .toList();
    List<Integer> ours = frames.stream().map(Frame::line).filter(line -> line > 0).toList();
    if (name.equals("catch") || name.equals("fault")) {
      assertThat(ours).as(name).containsSubsequence(theirs);
    } else {
      assertThat(ours).as(name).isEqualTo(theirs);
    }
  }

  private static String spell(Frame frame) {
    Routine routine = frame.routine();
    return (routine.owner().isEmpty() ? "" : routine.owner() + ".")
        + routine.name()
        + routine.signature();
  }

  private static Map.Entry<String, List<String>> point(String thread, String... frames) {
    return Map.entry(thread, List.of(frames));
  }
}
