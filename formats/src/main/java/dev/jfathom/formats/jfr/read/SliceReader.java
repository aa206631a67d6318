package dev.jfathom.formats.jfr.read;

import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
import dev.jfathom.core.profile.Samples;
import dev.jfathom.core.profile.Series;
import dev.jfathom.core.profile.ThreadState;
import dev.jfathom.formats.jfr.Channel;
import dev.jfathom.formats.jfr.ChunkHeader;
import dev.jfathom.formats.jfr.SampleState;
import dev.jfathom.formats.jfr.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the events of one chunk into a profile, which may have no series. */
final class SliceReader {
  private static final String ALLOCATION_SAMPLE = "jdk.ObjectAllocationSample";
  private static final String CPU_TIME_SAMPLE = "jdk.CPUTimeSample";

  /** The JDK's sampler of CPU time, which may run beside its older one. Periods vary. */
  private static final Event CPU_TIME = new Event(Event.Kind.CPU, "cpu-time", 0);

  /** Says which rows to read. Their times count from the chunk's start. */
  interface Filter {
    boolean wants(Event event, long timeNanos, int count);
  }

  /** The values of the profile row that a sample event is read into. */
  private record Row(@Nullable Event event, int count, long weight, ThreadState state) {}

  /** The field of an event that names a class, and the frame that it becomes. */
  private record Subject(String field, FrameKind kind) {}

  private static final Subject OBJECT = new Subject("objectClass", FrameKind.CLASS);
  private static final Subject LARGE_OBJECT =
      new Subject("objectClass", FrameKind.CLASS_OUTSIDE_BUFFER);
  private static final Subject MONITOR = new Subject("monitorClass", FrameKind.CLASS);
  private static final Subject LOCK = new Subject("lockClass", FrameKind.CLASS);
  private static final Subject BLOCKER = new Subject("parkedClass", FrameKind.CLASS);

  private final Chunk chunk;
  private final Origin origin;
  private final Filter filter;
  private final RecordingInfo info;
  private final StackReader.Tables tables;
  private final StackReader stacks;
  private final ThreadReader threads;
  private final Map<Event, Samples> series = new LinkedHashMap<>();
  private final Map<Long, SampleState> states = new HashMap<>();

  /** The row that the last {@link Schema#ROW} announced, its remaining events, and their time. */
  private @Nullable Row announced;

  private long announcedEvents;
  private long announcedTicks;
  private int damaged;

  SliceReader(Chunk chunk, Origin origin, StackReader.Tables tables, Filter filter) {
    this.tables = tables;
    this.chunk = chunk;
    this.origin = origin;
    this.filter = filter;
    ChunkHeader header = chunk.header;
    info =
        origin.info(
            Instant.EPOCH.plusNanos(header.startNanos()), Duration.ofNanos(header.durationNanos()));
    stacks = new StackReader(chunk, origin, tables);
    threads = new ThreadReader(chunk, info.pid());
    origin.declared().forEach(event -> series.put(event, new Samples()));
  }

  Profile read() {
    Map<String, Consumer<Struct>> readers = new HashMap<>();
    readers.put(Schema.ROW.typeName, this::announce);
    readers.put(Schema.EXECUTION_SAMPLE.typeName, this::execution);
    readers.put(Schema.OTHER_SAMPLE.typeName, event -> sampled(event, Channel.OTHER, 1));
    readers.put(
        Schema.WALL_CLOCK_SAMPLE.typeName,
        event -> sampled(event, Channel.WALL, event.integer("samples")));
    readers.put(CPU_TIME_SAMPLE, this::cpuTime);
    readers.put(Schema.LOCK_SAMPLE.typeName, this::lockSample);
    readers.put(Schema.MONITOR_ENTER.typeName, e -> waited(e, MONITOR, ThreadState.BLOCKED));
    readers.put(Schema.THREAD_PARK.typeName, e -> waited(e, BLOCKER, ThreadState.PARKED));
    // If the JDK recorded both TLAB events and allocation samples, they describe the same
    // allocations, so only the TLAB events are read.
    if (chunk.hasEvents(Schema.ALLOCATION_IN_BUFFER.typeName)
        || !chunk.hasEvents(ALLOCATION_SAMPLE)) {
      readers.put(Schema.ALLOCATION_IN_BUFFER.typeName, this::allocatedInBuffer);
      readers.put(
          Schema.ALLOCATION_OUTSIDE_BUFFER.typeName,
          event -> allocated(event, LARGE_OBJECT, event.number("allocationSize")));
    } else {
      readers.put(ALLOCATION_SAMPLE, event -> allocated(event, OBJECT, event.number("weight")));
    }
    chunk.readEvents(readers);
    return new Profile(
        info,
        tables.frames,
        tables.stacks,
        threads.threads,
        series.entrySet().stream().map(one -> new Series(one.getKey(), one.getValue())).toList());
  }

  /** How many events {@link #read} had to leave out. */
  int damagedEvents() {
    return damaged + chunk.eventsOfNoType();
  }

  /** How many of the samples that it read refer to a stack that the chunk does not hold. */
  int samplesWithoutStack() {
    return stacks.missing();
  }

  private void announce(Struct event) {
    int index = event.integer("series");
    if (index < 0 || index >= origin.declared().size()) {
      throw new DamagedChunkException("a row belongs to no series");
    }
    announced =
        new Row(
            origin.declared().get(index),
            event.integer("samples"),
            event.number("weight"),
            event.constantOf(ThreadState.class, "state"));
    announcedEvents = event.number("events");
    announcedTicks = event.number("startTime");
  }

  private void execution(Struct event) {
    boolean isWall = origin instanceof ForeignOrigin foreign && foreign.isWallClock(state(event));
    sampled(event, isWall ? Channel.WALL : Channel.EXECUTION, 1);
  }

  private void sampled(Struct event, Channel channel, int count) {
    Event measured = origin.eventOf(channel);
    long weight = measured == null ? 0 : count * measured.interval();
    ThreadState state = channel == Channel.WALL ? state(event).state : ThreadState.RUNNING;
    add(event, "sampledThread", null, new Row(measured, count, weight, state));
  }

  private void cpuTime(Struct event) {
    long period = chunk.header.nanos(event.number("samplingPeriod"));
    add(event, "eventThread", null, new Row(CPU_TIME, 1, period, ThreadState.RUNNING));
  }

  private void allocatedInBuffer(Struct event) {
    long buffer = event.number("tlabSize");
    allocated(event, OBJECT, buffer != 0 ? buffer : event.number("allocationSize"));
  }

  private void allocated(Struct event, Subject subject, long bytes) {
    Row row = new Row(origin.eventOf(Channel.ALLOC), 1, bytes, ThreadState.RUNNING);
    add(event, "eventThread", subject, row);
  }

  private void lockSample(Struct event) {
    Event measured = origin.eventOf(Channel.LOCK);
    int count = event.integer("samples");
    long weight = measured == null ? 0 : count * measured.interval();
    add(event, "eventThread", LOCK, new Row(measured, count, weight, state(event).state));
  }

  private void waited(Struct event, Subject subject, ThreadState state) {
    long nanos = chunk.header.nanos(event.number("duration"));
    add(event, "eventThread", subject, new Row(origin.eventOf(Channel.LOCK), 1, nanos, state));
  }

  private void add(Struct event, String threadField, @Nullable Subject subject, Row implied) {
    long ticks = event.number("startTime");
    Row row = implied;
    boolean isAnnounced = announcedEvents > 0 && ticks == announcedTicks;
    if (isAnnounced) {
      announcedEvents--;
      row = announced;
      announced = null;
    }
    Event measured = row == null ? null : row.event();
    if (row == null || measured == null) {
      return;
    }
    if (row.count() <= 0) {
      // A row that continues from the previous chunk is announced with a count of 0.
      damaged += isAnnounced && row.count() == 0 ? 0 : 1;
      return;
    }
    Samples samples = series.computeIfAbsent(measured, _ -> new Samples());
    long time = chunk.header.nanos(ticks - chunk.header.startTicks());
    if (filter.wants(measured, time, row.count())) {
      int stack =
          subject == null
              ? stacks.stackOf(event)
              : stacks.stackOf(event, subject.field(), subject.kind());
      int thread = threads.numberOf(event.number(threadField));
      samples.add(time, thread, stack, row.count(), Math.max(row.weight(), 0), row.state());
    }
  }

  private SampleState state(Struct event) {
    return states.computeIfAbsent(
        event.number("state"), _ -> SampleState.named(event.text("state")));
  }
}
