package dev.jfathom.it.dotnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Running;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stacks are whole and named in real programs, and in those that make it hard. */
@Tag("slow")
class WholeStacksTest {
  private static final double MAX_MARKED = 0.001;
  private static final String POOL_THREAD =
      "System.Threading.PortableThreadPool.WorkerThread.WorkerThreadStart";

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void theCompiler(Dotnet dotnet, @TempDir Path folder) {
    Path file = folder.resolve("compiler.collapsed");
    List<String> compile =
        dotnet.compiler("-out:" + folder.resolve("a.dll"), Dotnet.filesIn(Dotnet.SOURCES, ".cs"));
    Dotnet.prepared(Command.jfathom("-i", "1ms", "-f", file, "--", compile)).run().succeeded();

    Collapsed profile = Collapsed.read(file);
    assertRarelyMarked(profile, MAX_MARKED);
    assertThat(profile.share(stack -> stack.hasMatch("Microsoft\\.CodeAnalysis\\..*")))
        .isGreaterThan(0.3);
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void aServer(Dotnet dotnet) {
    Collapsed profile = record(dotnet, "Server");

    assertRarelyMarked(profile, MAX_MARKED);
    assertThat(
            profile
                .where(stack -> stack.hasMatch("Microsoft\\.AspNetCore\\..*"))
                .shareUnder(POOL_THREAD))
        .isGreaterThan(0.99);
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void aHijackedThread(Dotnet dotnet) {
    Collapsed caller = record(dotnet, "Interrupted", "collections").thread("caller");

    assertThat(caller.shareUnder("Workloads.Interrupted.Start.lambda#0"))
        .as("%s", caller)
        .isGreaterThan(0.99);
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void exceptions(Dotnet dotnet) {
    Collapsed thrower = record(dotnet, "Interrupted", "exceptions").thread("thrower");

    // The runtime begins to handle a fault on another stack.
    assertRarelyMarked(thrower.where(stack -> !stack.has("__restore_rt")), 0.01);
    assertThat(unmarked(thrower).shareUnder("Workloads.Interrupted.Catch"))
        .as("%s", thrower)
        .isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void onceMemoryIsSeenToBeReusedNoWrongNameIsUnmarked(Dotnet dotnet, @TempDir Path folder) {
    Path file = folder.resolve("churn.jfr");
    try (Running target = dotnet.start("Churn")) {
      Command.jfathom("-i", "1ms", "-d", 3, "-f", file, target.pid()).run().succeeded();
    }
    Collapsed profile =
        Collapsed.parse(
            Command.jfathom("convert", file, "--from", "1.5s", "-o", "collapsed")
                .run()
                .succeeded()
                .stdout());

    assertThat(unmarked(profile).under("Workloads.Churn.Even", "ForOdd").stacks()).isEmpty();
    assertThat(unmarked(profile).under("Workloads.Churn.Odd", "ForEven").stacks()).isEmpty();
    assertThat(profile.under("Workloads.Churn.Even", "ForEven").total()).isPositive();
    assertThat(profile.under("Workloads.Churn.Load", "Plugins.Plugin.Call").total()).isPositive();
  }

  private static Collapsed record(Dotnet dotnet, String workload, Object... arguments) {
    try (Running target = dotnet.start(workload, arguments)) {
      return Collapsed.parse(ProfilesTest.record(target, "-i", "1ms", "-d", 2.5).stdout());
    }
  }

  private static Collapsed unmarked(Collapsed profile) {
    return profile.where(stack -> !stack.hasMatch("\\[(incomplete|guessed|unnamed|unsampled).*"));
  }

  /** Allows five standard errors above the share. */
  private static void assertRarelyMarked(Collapsed profile, double share) {
    Collapsed marked = profile.where(stack -> stack.hasMatch("\\[(incomplete|guessed|unnamed).*"));
    double mean = share * (double) profile.total();
    System.out.println(marked.total() + " of " + profile.total() + " samples are marked");
    assertThat(profile.total()).isGreaterThan(300);
    assertThat((double) marked.total()).as("%s", marked).isLessThan(mean + 5 * Math.sqrt(mean) + 2);
  }
}
