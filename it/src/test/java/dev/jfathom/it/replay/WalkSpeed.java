package dev.jfathom.it.replay;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import dev.jfathom.process.replay.Fixture;
import dev.jfathom.process.replay.FixtureFile;
import dev.jfathom.process.testing.Committed;
import dev.jfathom.process.testing.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** JMH's time for cached walks of JDK 25's fixtures, under the launcher's JVM flags. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class WalkSpeed {
  /** The averages for one frame. */
  public record PerFrame(double nanos, double bytes) {}

  /** Thread ids that are this far apart replace each other's last walk. */
  private static final int SLOT_STRIDE = 1 << 10;

  private final List<Fixture> fixtures = FixtureFile.read(Committed.fileOf(25));
  private final Rig[] rigs = fixtures.stream().map(f -> Rig.opened(f, false)).toArray(Rig[]::new);
  private final StackSnapshot[] snapshots =
      fixtures.stream().map(Fixture::snapshot).toArray(StackSnapshot[]::new);

  @Benchmark
  public void walkAll(Blackhole names) {
    for (int i = 0; i < rigs.length; i++) {
      // As another thread's, so that the last walk is not reused.
      snapshots[i].identify(0, snapshots[i].tid() + SLOT_STRIDE, snapshots[i].timeNanos());
      WalkedStack walked = rigs[i].unwinding.walk(snapshots[i]);
      for (int frame = 0; frame < walked.depth(); frame++) {
        names.consume(rigs[i].frames.get(walked.frame(frame)).routine().name());
      }
    }
  }

  /** Runs JMH in a JVM of its own. */
  public static PerFrame measure() throws IOException {
    Path generated = generateHarness();
    Path results = generated.resolve("results.csv");
    Command.of(
            List.of(Jdk.current().java(), "@" + Project.ROOT.resolve("scripts/jvm.options")),
            List.of("-Dproject.root=" + Project.ROOT, "-Dit.build=" + Project.BUILD),
            List.of("-cp", generated + ":" + System.getProperty("java.class.path")),
            List.of("org.openjdk.jmh.Main", "-f", 1, "-prof", "gc", "-rff", results))
        .run()
        .succeeded();
    List<String> rows = Files.readAllLines(results);
    int frames = new WalkSpeed().frameCount();
    return new PerFrame(
        score(rows, "walkAll") / frames, score(rows, "walkAll:gc.alloc.rate.norm") / frames);
  }

  private int frameCount() {
    return IntStream.range(0, rigs.length)
        .map(i -> rigs[i].unwinding.walk(snapshots[i]).depth())
        .sum();
  }

  /** Not part of the build, whose linter would refuse what JMH writes. */
  private static Path generateHarness() throws IOException {
    Path folder = Files.createDirectories(Project.BUILD.resolve("jmh"));
    String source = "it/src/test/java/" + WalkSpeed.class.getName().replace('.', '/') + ".java";
    Command.of(
            List.of(Jdk.current().home().resolve("bin/javac"), "-proc:full", "-d", folder),
            List.of("-cp", System.getProperty("java.class.path"), Project.ROOT.resolve(source)))
        .run()
        .succeeded();
    return folder;
  }

  private static double score(List<String> rows, String name) {
    int scoreColumn = 4;
    String row = rows.stream().filter(line -> line.contains(name + '"')).findFirst().orElseThrow();
    return Double.parseDouble(row.split(",", -1)[scoreColumn]);
  }
}
