package dev.jfathom.it.benchmark;

import dev.jfathom.it.harness.AsyncProfiler;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Collapsed.Stack;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Scores each tool against the truth that each workload's comment states. */
public final class Accuracy {
  private static final int ALLOCATING_SECONDS = 5;
  private static final int FIRST_WITH_VIRTUAL_THREADS = 21;
  private static final int DEPTH = 3000;
  private static final List<String> STUBS_PARTS =
      List.of("Copy", "Itable", "Vtable", "Pow", "Sin", "Crc", "Clock");

  private final Jdk jdk;
  private final Tool tool;
  private final Table table;

  private Accuracy(Jdk jdk, Tool tool, Table table) {
    this.jdk = jdk;
    this.tool = tool;
    this.table = table;
  }

  /** The argument is the release of the JDK to profile. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Jdk jdk =
        Jdk.all().stream()
            .filter(j -> j.release() == Integer.parseInt(args[0]))
            .findAny()
            .orElse(null);
    if (jdk == null) {
      System.err.printf("JDK %1$s is not installed: run scripts/get-jdks %1$s%n", args[0]);
      System.exit(1);
    }
    AsyncProfiler.unpack();
    System.out.print(Profiler.Jfathom.command("--version").run().succeeded().stdout());
    System.out.printf(
        "Target: %s on %d CPUs.%n%n", jdk, Runtime.getRuntime().availableProcessors());
    Table table =
        new Table(
            "Program and measure (truth)",
            Arrays.stream(Tool.values()).map(Tool::toString).toArray(String[]::new));
    for (Tool tool : Tool.values()) {
      System.err.println("measuring " + tool);
      Accuracy accuracy = new Accuracy(jdk, tool, table);
      accuracy.weights();
      accuracy.wholeness();
      accuracy.compileLoop();
    }
    System.out.println(table);
    System.out.print(AllocationShares.measure(ALLOCATING_SECONDS));
  }

  /** Whether time goes where it was spent. */
  private void weights() throws InterruptedException {
    Collapsed kernel = attach("Split").under("Split.kernel");
    add(
        "Split, worst error in points (0)",
        Map.of("Sixty", 60, "Thirty", 30, "Ten", 10).entrySet().stream()
            .mapToDouble(part ->
                Math.abs(percentUnder(kernel, "Split$" + part.getKey() + ".run") - part.getValue()))
            .max()
            .orElseThrow());

    Collapsed launched = tool.launch(jdk, "Inlined").under("Inlined.runFor");
    add("Inlined, launched, % in the leaf (over 95)", percentUnder(launched, "Inlined.leaf"));
    Collapsed attached = attach("Inlined");
    add(
        "Inlined, attached, % in the leaf or marked as inlined code (over 95)",
        percentUnder(attached, "Inlined.leaf") + percentUnder(attached, "[inlined code]"));

    Collapsed stubs = attach("Stubs");
    double fair = 100.0 / STUBS_PARTS.size();
    add(
        "Stubs, % of time misplaced (0)",
        STUBS_PARTS.stream()
            .mapToDouble(part -> Math.max(0, fair - percentUnder(stubs, "Stubs$" + part + ".run")))
            .sum());

    add(
        "NativeZip, % under compress (50)",
        percentUnder(attach("NativeZip"), "NativeZip.compress"));
  }

  /** Whether stacks have all their frames, with the right names. */
  private void wholeness() throws InterruptedException {
    Collapsed chain = attach("Chain").where(stack -> !Truths.isMarked(stack));
    add(
        "Chain, impossible and unmarked in 10,000 (0)",
        100 * percent(chain, Truths::isImpossibleChain));

    Collapsed churn = attach("Churn").where(Truths::isInChurnedClass);
    add("Churn, % of unloaded methods named (100)", percent(churn, Truths::isRightChurn));
    add("Churn, wrongly named in 10,000 (0)", 100 * percent(churn, Truths::isWrongChurn));

    Collapsed deep = tool.attach(jdk, "Deep", DEPTH).stacks().thread("deep");
    add(
        "Deep, frames kept of the recursion (3,000)",
        deep.stacks().stream()
                .mapToDouble(
                    s -> s.count() * s.frames().stream().filter("Deep.descend"::equals).count())
                .sum()
            / (double) deep.total());

    if (jdk.release() >= FIRST_WITH_VIRTUAL_THREADS) {
      Collapsed burning = tool.attach(jdk, "Virtual").stacks().under("Virtual.burn");
      add(
          "Virtual, % of samples in `burn` with all 20 levels (100)",
          percent(burning, Truths::hasAllLevels));
    }
  }

  private void compileLoop() throws InterruptedException {
    // The recording is long, so that the samples taken between reading the clock and stopping the
    // tool are negligible.
    Tool.Recorded recorded =
        tool.attachFor(Duration.ofSeconds(20), jdk, "CompileLoop", Project.COMPILE_LOOP_INPUT);
    add(
        "CompileLoop, broken or cut in 10,000 (0)",
        100
            * percent(
                recorded.stacks().thread("main"),
                s -> Truths.isMarked(s) || !s.has("CompileLoop.main")));
    add("CompileLoop, % of the process's CPU time seen (100)", 100 * recorded.cpuShare());
  }

  private Collapsed attach(String workload) throws InterruptedException {
    return tool.attach(jdk, workload).stacks().thread("main");
  }

  private void add(String row, double value) {
    table.add(row, tool.toString(), value);
  }

  private static double percentUnder(Collapsed stacks, String frame) {
    return percent(stacks, stack -> stack.has(frame));
  }

  /** NaN if the tool gave no samples. */
  private static double percent(Collapsed stacks, Predicate<Stack> part) {
    return stacks.total() == 0 ? Double.NaN : 100 * stacks.share(part);
  }
}
