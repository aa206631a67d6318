package dev.jfathom.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.FunctionAddress;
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

/** Builds a profile, by default of 10 ms CPU samples, from stacks given outermost frame first. */
public final class TestProfile {
  /** Something to break each kind of output. */
  public static final String HOSTILE =
      "</script><!--<img src=x onerror=alert(1)>\"';\n\u001b[2J\u009b\u202e\ud800\ud83d\ude00";

  /** How {@link #HOSTILE} should read. */
  public static final String HOSTILE_AS_TEXT =
      "</script><!--<img src=x onerror=alert(1)>\"';\\n\\u001b[2J\\u009b\\u202e\\ud800\ud83d\ude00";

  private static final Duration INTERVAL = Duration.ofMillis(10);

  public static final Event CPU = Event.cpu(INTERVAL);
  public static final Event WALL = new Event(Event.Kind.WALL, "wall", 5 * INTERVAL.toNanos());
  public static final Event ALLOC = new Event(Event.Kind.ALLOC, "alloc", 512 << 10);
  public static final Event LOCK = new Event(Event.Kind.LOCK, "lock", 0);
  public static final Event FAULTS = new Event(Event.Kind.COUNTER, "page-faults", 100);

  private final FrameTable frames = new FrameTable();
  private final StackTable stacks = new StackTable();
  private final List<Series> series = new ArrayList<>();
  private final List<ProfiledThread> threads = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private String program = "Demo";
  private Duration cpuTime = Duration.ofSeconds(1);
  private long lost;
  private ThreadState state = ThreadState.RUNNING;
  private boolean onlyStacks;
  private long delayNanos;

  public static ViewOptions.Builder options() {
    return ViewOptions.builder();
  }

  /** A frame in {@code app/App}. */
  public static Frame java(String name) {
    return java(FrameKind.COMPILED, name, 0);
  }

  public static Frame java(FrameKind kind, String name, int line) {
    Routine routine = new Routine("app/App", name, "(Ljava/lang/String;)V", "App.java");
    return new Frame(FrameRuntime.JAVA, kind, routine, line, -1);
  }

  /** A method of a runtime that no main code knows. */
  public static Frame toy(FrameKind kind, String name, int line) {
    FrameRuntime toy = new FrameRuntime("Toy", "toy", "\\", "->");
    return new Frame(toy, kind, new Routine("a/b\\Cart", name, "(int)", "cart.toy"), line, -1);
  }

  /** A function of {@code libz.so.1}, with an empty name if it has no symbol. */
  public static Frame inZlib(String name, long start) {
    CodeSegment segment = new CodeSegment("c0ffee", 0x3000, 0x9000, 0x2000);
    FunctionAddress address =
        start == 0 ? FunctionAddress.somewhereIn("c0ffee") : new FunctionAddress(segment, start);
    return Frame.of(FrameKind.NATIVE, new Routine("libz.so.1", name, "", "", address));
  }

  /** Java for a tier or a stub. */
  public static FrameRuntime runtimeOf(FrameKind kind) {
    return kind.hasRuntime() ? FrameRuntime.JAVA : FrameRuntime.NONE;
  }

  public static Frame inLibrary(FrameKind kind, String library, String name) {
    return Frame.of(
        runtimeOf(kind),
        kind,
        new Routine(library, name, kind == FrameKind.CPP ? "(int)" : "", ""));
  }

  /** The class of what was allocated or waited for. */
  public static Frame ofClass(FrameKind kind, String name) {
    return Frame.of(kind, Routine.named(name));
  }

  /** Two threads, with every kind of event, and frames of most kinds. */
  public static TestProfile everyEvent() {
    Frame main = java(FrameKind.INTERPRETED, "main", 3);
    return new TestProfile()
        .add(6, main, java(FrameKind.COMPILED, "work", 10), java(FrameKind.INLINED, "add", 20))
        .add(1, main, java(FrameKind.BASELINE, "work", 11))
        .thread("worker")
        .add(
            3,
            inLibrary(FrameKind.CPP, "libjvm.so", "Queue<int>::pop"),
            inLibrary(FrameKind.KERNEL, "", "futex"))
        .event(WALL)
        .add(1, java("run"))
        .state(ThreadState.SLEEPING)
        .add(3, java("run"), java("nap"))
        .event(LOCK)
        .state(ThreadState.BLOCKED)
        .addWeighing(2, 7_000_000, java("run"), ofClass(FrameKind.CLASS, "app.Cache"))
        .event(ALLOC)
        .state(ThreadState.RUNNING)
        .add(3, java("run"), java("many"), ofClass(FrameKind.CLASS, "java.lang.String"))
        .addWeighing(1, 8 << 20, java("run"), ofClass(FrameKind.CLASS_OUTSIDE_BUFFER, "byte[]"))
        .add(1, java("run"), java("many"), ofClass(FrameKind.CLASS, "byte[]"))
        .event(FAULTS)
        .add(4, java("run"));
  }

  /** A Java program, a program of another runtime and a C program, all with a thread "main". */
  public static TestProfile threeProcesses() {
    return new TestProfile()
        .process(4242, "Demo")
        .add(1, java("run"))
        .process(20, "cart")
        .add(2, toy(FrameKind.COMPILED, "add", 9), inZlib("deflate", 0x3100))
        .process(30, "gzip")
        .add(4, inZlib("deflate", 0x3100));
  }

  /** A profile with {@link #HOSTILE} wherever a target's text can be. */
  public static TestProfile hostile() {
    Frame frame =
        new Frame(
            FrameRuntime.NONE,
            FrameKind.NATIVE,
            new Routine(HOSTILE, HOSTILE, HOSTILE, HOSTILE),
            1,
            0);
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

  /** Starts a thread of another process. */
  public TestProfile process(int pid, String program) {
    threads.add(new ProfiledThread(pid, pid, "main").in(program));
    return this;
  }

  /** Starts the series that the next samples belong to. */
  public TestProfile event(Event event) {
    series.add(new Series(event, new Samples()));
    return this;
  }

  /** Sets the state of the next samples. */
  public TestProfile state(ThreadState state) {
    this.state = state;
    return this;
  }

  /** Sets the time of the next row. */
  public TestProfile atMillis(long millis) {
    delayNanos =
        Duration.ofMillis(millis).toNanos() - current().samples().size() * INTERVAL.toNanos();
    return this;
  }

  /** Makes it a profile that says nothing of its recording, like one read from collapsed text. */
  public TestProfile onlyStacks() {
    onlyStacks = true;
    return event(Event.UNKNOWN);
  }

  public TestProfile add(int count, Frame... outermostFirst) {
    return addWeighing(count, count * current().event().interval(), outermostFirst);
  }

  /** Adds a row with the given weight in all. Rows are 10 ms apart. */
  public TestProfile addWeighing(int count, long weight, Frame... outermostFirst) {
    if (threads.isEmpty()) {
      thread("main");
    }
    int stack = StackTable.EMPTY;
    for (Frame frame : outermostFirst) {
      stack = stacks.push(stack, frames.intern(frame));
    }
    Samples samples = current().samples();
    samples.add(
        delayNanos + samples.size() * INTERVAL.toNanos(),
        threads.size() - 1,
        stack,
        count,
        weight,
        state);
    return this;
  }

  private Series current() {
    if (series.isEmpty()) {
      event(CPU);
    }
    return series.getLast();
  }

  public TestProfile note(String note) {
    return finding(Finding.text(note));
  }

  public TestProfile finding(Finding finding) {
    findings.add(finding);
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
            findings);
    return new Profile(
        onlyStacks ? RecordingInfo.unknown(program) : info,
        frames,
        stacks,
        threads,
        series.isEmpty() ? List.of(current()) : series);
  }

  public String write(String format) throws IOException {
    return write(format, options());
  }

  public String write(String format, ViewOptions.Builder options) throws IOException {
    return new String(bytes(format, options), UTF_8);
  }

  public byte[] bytes(String format, ViewOptions.Builder options) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    OutputFormat.named(format).write(build(), options.build(), out);
    return out.toByteArray();
  }
}
