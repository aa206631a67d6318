package dev.jfathom.it.benchmark;

import static dev.jfathom.it.benchmark.Benchmark.ASYNC;
import static dev.jfathom.it.benchmark.Benchmark.JFATHOM;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.jfr.write.JfrWriter;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Jdk;
import dev.jfathom.it.harness.Project;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/**
 * Times {@code jfathom convert} and async-profiler's converter on a million samples of 100,000
 * stacks, stored as a recording stores them.
 */
final class ConvertSpeed implements Measurement {
  private static final int SLICES = 200;
  private static final int SAMPLES_PER_SLICE = 5000;
  private static final int STACKS = 100_000;
  private static final int METHODS = 5000;
  private static final int BRANCHES = 200;
  private static final int TRUNK_DEPTH = 30;
  private static final int TWIG_DEPTH = 5;
  private static final Event CPU = Event.cpu(Duration.ofMillis(1));

  private final Random random = new Random(1);
  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();

  private final Path input = Project.BUILD.resolve("million.jfr");
  private final Table table = new Table("A million samples from JFR to collapsed", JFATHOM, ASYNC);

  ConvertSpeed() {
    try (OutputStream out = Files.newOutputStream(input)) {
      write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Table table() {
    return table;
  }

  @Override
  public void measure() {
    Path output = Project.BUILD.resolve("million.collapsed");
    List<Object> converter =
        List.of(Jdk.current().java(), "-cp", System.getProperty("java.class.path"));
    table.add("s", JFATHOM, seconds(Profiler.Jfathom.command("convert", input, "-f", output)));
    table.add("s", ASYNC, seconds(Command.of(converter, "one.convert.Main", input, output)));
  }

  private static double seconds(Command command) {
    long start = System.nanoTime();
    command.run().succeeded();
    return (System.nanoTime() - start) / 1e9;
  }

  private void write(OutputStream out) throws IOException {
    int[] branches = random.ints(BRANCHES).map(_ -> grow(StackTable.EMPTY, TRUNK_DEPTH)).toArray();
    int[] leaves =
        random.ints(STACKS, 0, BRANCHES).map(at -> grow(branches[at], TWIG_DEPTH)).toArray();
    Duration length = Duration.ofNanos(SAMPLES_PER_SLICE * CPU.interval());
    Instant start = Instant.now();
    JfrWriter writer = new JfrWriter();
    for (int slice = 0; slice < SLICES; slice++) {
      Samples samples = new Samples();
      for (int row = 0; row < SAMPLES_PER_SLICE; row++) {
        // Some stacks are hot, and most are rare.
        int stack = leaves[(int) (Math.pow(random.nextDouble(), 4) * STACKS)];
        samples.add(row * CPU.interval(), 0, stack, 1, CPU.interval(), ThreadState.RUNNING);
      }
      writer.write(
          new Profile(
              RecordingInfo.unknown("App").withSpan(start.plus(length.multipliedBy(slice)), length),
              frames,
              stacks,
              List.of(new ProfiledThread(1, 1, "main")),
              List.of(new Series(CPU, samples))),
          ViewOptions.DEFAULT,
          out);
    }
  }

  private int grow(int parent, int depth) {
    int stack = parent;
    for (int level = 0; level < depth; level++) {
      int method = random.nextInt(METHODS);
      Routine routine = new Routine("app/Class" + method / 10, "method" + method, "()V", "A.java");
      int line = 1 + random.nextInt(3);
      stack =
          stacks.push(
              stack,
              frames.intern(new Frame(FrameRuntime.JAVA, FrameKind.COMPILED, routine, line, line)));
    }
    return stack;
  }
}
