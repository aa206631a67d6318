package dev.jfathom.it.dotnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Dotnet;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Unwindings;
import dev.jfathom.it.harness.Workload;
import dev.jfathom.process.unwind.Unwinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each method in the runtime's own perf map has the same name and tier for jfathom. */
class PerfMapTest {
  /** As in {@code 0x7f00 2a void [Assembly] Namespace.Type`1[Argument]::Method(int32)[Tier]}. */
  private static final Pattern METHOD =
      Pattern.compile(
          "(?:0x)?(\\p{XDigit}+) \\p{XDigit}+ .*? \\[[^ \\]]+] (\\S+)::(.+?)\\(.*\\[(\\w+)]");

  private static final Set<String> QUICK_TIERS = Set.of("QuickJitted", "InstrumentedTier");

  @ParameterizedTest
  @MethodSource(Dotnet.SOME)
  void inAServer(Dotnet dotnet, @TempDir Path folder) throws IOException {
    Command server =
        Dotnet.command(dotnet.words("Server"))
            .with("DOTNET_PerfMapEnabled", 3)
            .with("DOTNET_PerfMapJitDumpPath", folder)
            .with("DOTNET_TC_BackgroundWorkerTimeoutMs", 0)
            .with("DOTNET_TC_AggressiveTiering", 1);
    try (Running target = Workload.start(server)) {
      target.awaitWork(target.pid(), Duration.ofSeconds(2));
      // A method is in the map just before its tier can be read, so the map is read first.
      List<String> map = Files.readAllLines(folder.resolve("perf-" + target.pid() + ".map"));
      target.awaitWork(target.pid(), Duration.ofMillis(300));
      target.signal("STOP");

      compare(target.pid(), map);
    }
  }

  private static void compare(int pid, List<String> map) {
    FrameTable frames = new FrameTable();
    Unwinding unwinding = Unwindings.of(pid, frames, true);
    unwinding.openRunningRuntime();
    StackSnapshot snapshot = new StackSnapshot();
    snapshot.identify(pid, pid, System.nanoTime());
    snapshot.registers().setSp(0);
    List<String> wrong = new ArrayList<>();
    List<String> otherTiers = new ArrayList<>();
    Set<FrameKind> tiers = new HashSet<>();
    int compared = 0;
    for (String line : map) {
      Matcher method = METHOD.matcher(line);
      // The map still lists dynamic methods that have been freed.
      if (method.matches() && !line.contains(" stub<") && !line.contains(" dynamicClass::")) {
        snapshot.registers().setPc(Long.parseLong(method.group(1), 16));
        WalkedStack walked = unwinding.walk(snapshot);
        Frame frame = walked.depth() == 0 ? Frame.marker("none") : frames.get(walked.frame(0));
        if (!hasName(frame, method.group(2), method.group(3))) {
          wrong.add(line + " is " + frame.routine());
        } else if (!hasTier(frame, method.group(4))) {
          otherTiers.add(line);
        }
        compared++;
        tiers.add(frame.kind());
      }
    }
    System.out.println(compared + " methods, " + otherTiers.size() + " with another tier");
    assertThat(wrong).isEmpty();
    // The runtime does not note in a method that it has optimised its first code after all.
    assertThat(otherTiers)
        .allMatch(line -> line.contains("[Optimized"))
        .hasSizeLessThan(compared / 100);
    assertThat(compared).isGreaterThan(500);
    assertThat(tiers).contains(FrameKind.BASELINE, FrameKind.COMPILED);
  }

  /**
   * Compares the words of the names, apart from generic parameters and the compiler's additions.
   */
  private static boolean hasName(Frame frame, String type, String method) {
    String ours = frame.routine().owner() + "." + frame.routine().name();
    String plainType = type.replaceAll("\\[.*", "").replaceAll("`\\d+", "");
    if (type.equals("ILStubClass")) {
      return frame.routine().name().equals(method);
    }
    if (!plainType.contains("<") && !method.contains("<")) {
      return ours.replaceAll("<[^>]*>", "").equals(plainType.replace('+', '.') + "." + method);
    }
    String writtenType = plainType.replaceAll("\\+<.*", "").replace('+', '.');
    Matcher written = Pattern.compile("<([\\w.]+)>[bdg]").matcher(plainType + method);
    return frame.routine().owner().replaceAll("(?<=\\w)<[^>]*>", "").equals(writtenType)
        && (!written.find() || frame.routine().name().contains(written.group(1)));
  }

  private static boolean hasTier(Frame frame, String tier) {
    FrameKind expected = QUICK_TIERS.contains(tier) ? FrameKind.BASELINE : FrameKind.COMPILED;
    return frame.kind() == (tier.equals("PreJIT") ? FrameKind.PRECOMPILED : expected)
        || frame.routine().name().startsWith("IL_STUB_");
  }
}
