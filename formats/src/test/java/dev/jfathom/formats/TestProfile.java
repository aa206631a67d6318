package dev.jfathom.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Builds a profile of 10 ms samples from stacks that are given outermost frame first. */
public final class TestProfile {
  /** Something to break each kind of output. */
  public static final String HOSTILE =
      "</script><!--<img src=x onerror=alert(1)>\"';\n\u001b[2J\u009b\u202e\ud800\ud83d\ude00";

  /** How {@link #HOSTILE} should read. */
  public static final String HOSTILE_AS_TEXT =
      "</script><!--<img src=x onerror=alert(1)>\"';\\n\\u001b[2J\\u009b\\u202e\\ud800\ud83d\ude00";

  private static final Duration INTERVAL = Duration.ofMillis(10);

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final Samples samples = new Samples();
  private final List<ProfiledThread> threads = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private String program = "Demo";
  private Duration cpuTime = Duration.ofSeconds(1);
  private long lost;

  public static ViewOptions.Builder options() {
    return ViewOptions.builder();
  }

  /** A frame in {@code app/App}. */
  public static Frame java(String name) {
    return java(FrameKind.COMPILED, name, 0);
  }

  public static Frame java(FrameKind kind, String name, int line) {
    Routine routine = new Routine("app/App", name, "(Ljava/lang/String;)V", "App.java");
    return new Frame(kind, routine, line, -1);
  }

  public static Frame inLibrary(FrameKind kind, String library, String name) {
    return Frame.of(kind, new Routine(library, name, kind == FrameKind.CPP ? "(int)" : "", ""));
  }

  /** A profile with {@link #HOSTILE} wherever a target's text can be. */
  public static TestProfile hostile() {
    Frame frame =
        new Frame(FrameKind.NATIVE, new Routine(HOSTILE, HOSTILE, HOSTILE, HOSTILE), 1, 0);
    TestProfile profile = new TestProfile().thread(HOSTILE).add(100, frame).note(HOSTILE);
    profile.program = HOSTILE;
    return profile;
  }

  /** One sample, as deep as a stack can be, that ends in {@code app/App.leaf}. */
  public static TestProfile deepest() {
    int depth = 65_536;
    return new TestProfile()
        .add(
            1,
            IntStream.rangeClosed(1, depth)
                .mapToObj(level -> java(level < depth ? "recurse" : "leaf"))
                .toArray(Frame[]::new));
  }

  /** Starts the thread that the next samples belong to. Thread ids count from 1. */
  public TestProfile thread(String name) {
    threads.add(new ProfiledThread(4242, threads.size() + 1, name));
    return this;
  }

  public TestProfile add(int count, Frame... outermostFirst) {
    if (threads.isEmpty()) {
      thread("main");
    }
    int stack = StackTable.EMPTY;
    for (Frame frame : outermostFirst) {
      stack = stacks.push(stack, frames.intern(frame));
    }
    samples.add(
        samples.size() * INTERVAL.toNanos(),
        threads.size() - 1,
        stack,
        count,
        count * INTERVAL.toNanos(),
        ThreadState.RUNNING);
    return this;
  }

  public TestProfile note(String note) {
    notes.add(note);
    return this;
  }

  public TestProfile cpuMillis(long millis) {
    cpuTime = Duration.ofMillis(millis);
    return this;
  }

  public TestProfile lost(long count) {
    lost = count;
    return this;
  }

  public Profile build() {
    RecordingInfo info =
        new RecordingInfo(
            4242,
            program,
            "HotSpot 21",
            "perf",
            Instant.EPOCH,
            Duration.ofMillis(2500),
            lost,
            cpuTime,
            notes);
    return new Profile(
        info, frames, stacks, threads, List.of(new Series(Event.cpu(INTERVAL), samples)));
  }

  public String write(String format) throws IOException {
    return write(format, options());
  }

  public String write(String format, ViewOptions.Builder options) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named(format).write(build(), options.build(), out);
    return out.toString(UTF_8);
  }
}
