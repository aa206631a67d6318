package dev.jfathom.cli.top;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.StackTable;
import dev.jfathom.core.profile.ThreadState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes up one second of a recording. A stack is spelled as in collapsed output, but with a method
 * after {@code [inlined code]}. A name such as {@code Cart->add} is a method of a toy runtime.
 */
final class Slice {
  private static final long MILLI = 1_000_000;
  private static final Event CPU = new Event(Event.Kind.CPU, "cpu", 10 * MILLI);
  private static final Event WALL = new Event(Event.Kind.WALL, "wall", 10 * MILLI);

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final List<ProfiledThread> threads = new ArrayList<>();
  private final Map<Event, Samples> series = new LinkedHashMap<>();
  private final int second;
  private long cpuMillis;

  Slice(int second) {
    this.second = second;
    series.put(CPU, new Samples());
    series.put(WALL, new Samples());
  }

  Slice cpu(String thread, int millis, String stack) {
    cpuMillis += millis;
    return row(CPU, thread, 0, millis / 10, millis * MILLI, ThreadState.RUNNING, stack);
  }

  Slice wall(String thread, int fromMillis, int toMillis, ThreadState state, String stack) {
    int millis = toMillis - fromMillis;
    return row(WALL, thread, fromMillis, millis / 10, millis * MILLI, state, stack);
  }

  Slice alloc(String thread, long bytes, String stack) {
    Event alloc = new Event(Event.Kind.ALLOC, "alloc", 1024);
    return row(alloc, thread, 0, 1, bytes, ThreadState.RUNNING, stack);
  }

  Profile build() {
    RecordingInfo info =
        new RecordingInfo(
            42,
            "Shop",
            "HotSpot 25",
            "perf",
            Instant.ofEpochSecond(second),
            Duration.ofSeconds(1),
            0,
            Duration.ofMillis(cpuMillis),
            List.of(Finding.text("A note.")));
    List<Series> all =
        series.entrySet().stream().map(one -> new Series(one.getKey(), one.getValue())).toList();
    return new Profile(info, frames, stacks, threads, all);
  }

  private Slice row(
      Event event,
      String name,
      int millis,
      int count,
      long weight,
      ThreadState state,
      String path) {
    ProfiledThread thread = new ProfiledThread(42, 1 + Math.floorMod(name.hashCode(), 9999), name);
    if (!threads.contains(thread)) {
      threads.add(thread);
    }
    int stack = StackTable.EMPTY;
    for (String frame : path.split(";", -1)) {
      stack = stacks.push(stack, frames.intern(frame(frame)));
    }
    series
        .computeIfAbsent(event, _ -> new Samples())
        .add(millis * MILLI, threads.indexOf(thread), stack, count, weight, state);
    return this;
  }

  private static Frame frame(String name) {
    if (name.startsWith(InlinedCode.NAME)) {
      return InlinedCode.among(List.of(frame(name.substring(InlinedCode.NAME.length())).routine()));
    }
    int arrow = name.indexOf("->");
    if (arrow > 0) {
      Routine method =
          new Routine(name.substring(0, arrow), name.substring(arrow + 2), "", "a.toy");
      return new Frame(new FrameRuntime("Toy", "toy", "", "->"), FrameKind.COMPILED, method, 7, 0);
    }
    int dot = name.lastIndexOf('.');
    if (dot > 0) {
      Routine method = new Routine(name.substring(0, dot), name.substring(dot + 1), "", "A.java");
      return new Frame(FrameRuntime.JAVA, FrameKind.COMPILED, method, 7, 0);
    }
    FrameKind other = name.endsWith("[]") ? FrameKind.CLASS : FrameKind.NATIVE;
    return Frame.of(name.contains("::") ? FrameKind.CPP : other, Routine.named(name));
  }
}
