package dev.jfathom.linux.perf;

import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens events that sample a thread at each of some triggers, with the best features that this
 * kernel has and allows. Events start disabled.
 */
public final class EventSource {
  /** Which new threads and processes inherit a copy of an event. */
  public enum Inheritance {
    NONE,
    /** Threads started later; before Linux 5.13, child processes as well. */
    THREADS,
    /** Threads and processes started later. */
    DESCENDANTS,
    /** All descendants, each from the moment that a program is executed. Needs no enabling. */
    PROGRAMS
  }

  /**
   * Follows a thread from CPU to CPU. Such an event needs its own ring, and cannot be inherited.
   */
  public static final int ANY_CPU = -1;

  /** The largest size of a record, which must fit in 16 bits. The kernel trims the stack to fit. */
  public static final int RECORD_SIZE = 65528;

  /** About what a sample takes if it has no stack. */
  private static final int BARE_RECORD_SIZE = 256;

  /**
   * The usual least size of a ring buffer. It has room for eight samples, and is what the kernel
   * grants each user for each CPU by default.
   */
  private static final int FAIR_RING = 512 << 10;

  /** A size of ring buffer that has room for a burst of a few thousand mappings or new threads. */
  private static final int RING_FOR_EVENTS = 256 << 10;

  // struct perf_event_attr, up to PERF_ATTR_SIZE_VER5 of Linux 4.1.
  private static final int ATTR_SIZE = 112;
  private static final int TYPE_AT = 0;
  private static final int SIZE_AT = 4;
  private static final int CONFIG_AT = 8;
  private static final int PERIOD_AT = 16;
  private static final int SAMPLE_TYPE_AT = 24;
  private static final int READ_FORMAT_AT = 32;
  private static final int FLAGS_AT = 40;
  private static final int BREAKPOINT_TYPE_AT = 52;
  private static final int BREAKPOINT_ADDRESS_AT = 56;
  private static final int BREAKPOINT_LENGTH_AT = 64;
  private static final int USER_REGISTERS_AT = 80;
  private static final int USER_STACK_AT = 88;
  private static final int CLOCK_AT = 92;

  private static final long DISABLED = 1L << 0;
  private static final long INHERIT = 1L << 1;
  private static final long EXCLUDE_KERNEL = 1L << 5;
  private static final long EXCLUDE_HYPERVISOR = 1L << 6;
  private static final long MMAP = 1L << 8;
  private static final long COMM = 1L << 9;
  private static final long ENABLE_ON_EXEC = 1L << 12;
  private static final long TASK = 1L << 13;
  private static final long SAMPLE_ID_ALL = 1L << 18;
  private static final long EXCLUDE_KERNEL_CALLCHAIN = 1L << 21;
  private static final long EXCLUDE_USER_CALLCHAIN = 1L << 22;
  private static final long MMAP_WITH_INODE = 1L << 23;
  private static final long USE_CLOCK = 1L << 25;
  private static final long INHERIT_THREAD = 1L << 35;

  private static final int BREAK_ON_EXECUTION = 4;
  private static final int TASK_CLOCK = 1;
  private static final Trigger DUMMY = new Trigger(Trigger.Type.SOFTWARE, 9, 0);
  private static final long FORMAT_LOST = 1 << 4;
  private static final int CLOCK_MONOTONIC = 1;
  private static final int NO_GROUP = -1;
  private static final int FLAG_FD_CLOEXEC = 8;
  private static final int CALLING_THREAD = 0;

  private final List<Trigger> triggers;
  private final long periodNanos;
  private final @Nullable EventSwitch eventSwitch;
  private final @Nullable StackCopier copier;
  private long excluded = EXCLUDE_HYPERVISOR;
  private long readFormat = FORMAT_LOST;
  private long threadsOnly = INHERIT_THREAD;
  private boolean copiesReportCpuTime = true;
  private int leader = NO_GROUP;

  /** Tries the features on the calling thread, so a failure here is not about any target. */
  private EventSource(
      List<Trigger> triggers,
      long periodNanos,
      @Nullable EventSwitch eventSwitch,
      @Nullable StackCopier copier)
      throws PerfException {
    this.copier = copier;
    this.triggers = triggers;
    this.eventSwitch = eventSwitch;
    this.periodNanos = periodNanos;
    while (true) {
      try {
        open(0, CALLING_THREAD, ANY_CPU, Inheritance.THREADS).close();
        return;
      } catch (PerfException refusal) {
        askForLess(refusal);
      }
    }
  }

  /**
   * Samples by CPU time, and also reports mappings and the starts, names and exits of threads.
   *
   * @param copier null if perf is to copy the stacks itself
   */
  public static EventSource taskClock(long periodNanos, @Nullable StackCopier copier)
      throws PerfException {
    Trigger clock = new Trigger(Trigger.Type.SOFTWARE, TASK_CLOCK, periodNanos);
    return new EventSource(List.of(clock), periodNanos, null, copier);
  }

  /** Only samples, and registers each event that it opens with the rings' {@link EventSwitch}. */
  public static EventSource of(List<Trigger> triggers, long periodNanos, RingSet rings)
      throws PerfException {
    return new EventSource(List.copyOf(triggers), periodNanos, rings.eventSwitch(), rings.copier());
  }

  /** Null if perf copies the stacks itself. */
  public @Nullable StackCopier copier() {
    return copier;
  }

  /** About how much of a ring one sample takes. */
  public int recordSize() {
    return copier == null ? RECORD_SIZE : BARE_RECORD_SIZE;
  }

  /** The size that a ring should have however rare samples are. */
  public int fairRingSize() {
    if (copier == null) {
      return FAIR_RING;
    }
    return eventSwitch == null ? RING_FOR_EVENTS : Syscall.PAGE_SIZE;
  }

  /** How many events it takes to cover one thread on one CPU. */
  public int triggers() {
    return triggers.size();
  }

  /** The CPU time that is expected between samples. */
  public long periodNanos() {
    return periodNanos;
  }

  /**
   * Whether kernel code is sampled. If not, a period that ends while the thread is in the kernel
   * gives no sample.
   */
  public boolean samplesKernel() {
    return (excluded & EXCLUDE_KERNEL) == 0;
  }

  /**
   * For each thread and CPU, open the triggers in their order. They form a group, so switching the
   * first switches them all at the same instant.
   */
  public PerfEvent open(int trigger, int tid, int cpu, Inheritance inheritance)
      throws PerfException {
    long reports = eventSwitch == null ? MMAP | MMAP_WITH_INODE | COMM | TASK : 0;
    NativeBuffer attr = samplingAttributes(triggers.get(trigger), inheritance, reports, 0);
    attr.bytes().putLong(READ_FORMAT_AT, readFormat);
    PerfEvent event = withProgram(submit(attr, tid, cpu, trigger == 0 ? NO_GROUP : leader));
    leader = trigger == 0 ? event.descriptor() : leader;
    if (eventSwitch != null) {
      eventSwitch.add(event, trigger);
    }
    return event;
  }

  /**
   * Opens a task clock with its own period, which reports nothing but samples. They have more
   * fields than ordinary samples, so the {@link SampleFilter} of its ring must know the timer.
   */
  public PerfEvent openTimer(int tid, int cpu, long period, Inheritance inheritance)
      throws PerfException {
    Trigger clock = new Trigger(Trigger.Type.SOFTWARE, TASK_CLOCK, period);
    long fields = RecordDecoder.timerFields(timerKind(inheritance));
    try {
      return withProgram(submit(samplingAttributes(clock, inheritance, 0, fields), tid, cpu));
    } catch (PerfException refusal) {
      if (refusal.errno() != Errno.EINVAL
          || inheritance == Inheritance.NONE
          || !copiesReportCpuTime) {
        throw refusal;
      }
      copiesReportCpuTime = false;
      return openTimer(tid, cpu, period, inheritance);
    }
  }

  /**
   * The kind of timer that this inheritance gives, valid once such a timer has been opened.
   * Inherited ones report CPU time from Linux 6.12 on.
   */
  public SampleFilter.Kind timerKind(Inheritance inheritance) {
    return inheritance == Inheritance.NONE || copiesReportCpuTime
        ? SampleFilter.Kind.TIMER_WITH_CPU_TIME
        : SampleFilter.Kind.TIMER;
  }

  /**
   * Opens an event that records nothing, and keeps a thread's events on that thread. Where a parent
   * and its child have the same events, the kernel saves time at a context switch by exchanging
   * them. The parent's half-finished period would then end with the child.
   */
  public PerfEvent openAnchor(int tid) throws PerfException {
    return submit(attributes(DUMMY, 0), tid, ANY_CPU);
  }

  /**
   * Opens an event that records nothing, to own the ring that other events on a CPU share. It sits
   * on our own first thread, because a ring cannot be polled once its owner's thread has exited.
   */
  public PerfEvent openRingOwner(int cpu) throws PerfException {
    return submit(attributes(DUMMY, 0), (int) Syscall.GETPID.call(), cpu);
  }

  private PerfEvent withProgram(PerfEvent event) throws PerfException {
    if (copier != null) {
      event.attachOrClose(copier.program());
    }
    return event;
  }

  private void askForLess(PerfException refusal) throws PerfException {
    int errno = refusal.errno();
    if (errno == Errno.EINVAL && readFormat != 0) {
      readFormat = 0;
    } else if (errno == Errno.EINVAL && threadsOnly != 0) {
      threadsOnly = 0;
    } else if ((errno == Errno.EACCES || errno == Errno.EPERM) && samplesKernel()) {
      excluded |= EXCLUDE_KERNEL | EXCLUDE_KERNEL_CALLCHAIN;
    } else {
      throw refusal;
    }
  }

  private NativeBuffer samplingAttributes(
      Trigger trigger, Inheritance inheritance, long flags, long fields) {
    long inheritFlags =
        switch (inheritance) {
          case NONE -> 0;
          case THREADS -> INHERIT | threadsOnly;
          case DESCENDANTS -> INHERIT;
          case PROGRAMS -> INHERIT | ENABLE_ON_EXEC;
        };
    NativeBuffer attr =
        attributes(trigger, flags | inheritFlags | SAMPLE_ID_ALL | EXCLUDE_USER_CALLCHAIN);
    attr.bytes()
        .putLong(SAMPLE_TYPE_AT, RecordDecoder.sampleType(copier == null) | fields)
        .putLong(USER_REGISTERS_AT, SampledRegisters.MASK)
        .putInt(USER_STACK_AT, copier == null ? RECORD_SIZE : 0);
    return attr;
  }

  /** Sets no watermark, so a ring wakes its reader each time that half of it has been written. */
  private NativeBuffer attributes(Trigger trigger, long flags) {
    NativeBuffer attr = NativeBuffer.scratch();
    ByteBuffer fields = attr.bytes();
    fields.putInt(TYPE_AT, trigger.type().number).putInt(SIZE_AT, ATTR_SIZE);
    fields.putLong(PERIOD_AT, trigger.period());
    if (trigger.type() == Trigger.Type.BREAKPOINT) {
      fields.putInt(BREAKPOINT_TYPE_AT, BREAK_ON_EXECUTION);
      fields.putLong(BREAKPOINT_ADDRESS_AT, trigger.config());
      fields.putLong(BREAKPOINT_LENGTH_AT, Long.BYTES);
    } else {
      fields.putLong(CONFIG_AT, trigger.config());
    }
    fields.putLong(FLAGS_AT, flags | excluded | DISABLED | USE_CLOCK);
    fields.putInt(CLOCK_AT, CLOCK_MONOTONIC);
    return attr;
  }

  private static PerfEvent submit(NativeBuffer attr, int tid, int cpu) throws PerfException {
    return submit(attr, tid, cpu, NO_GROUP);
  }

  private static PerfEvent submit(NativeBuffer attr, int tid, int cpu, int group)
      throws PerfException {
    long result = Syscall.PERF_EVENT_OPEN.call(attr.address(), tid, cpu, group, FLAG_FD_CLOEXEC, 0);
    if (result < 0) {
      throw new PerfException(PerfException.Step.OPEN, (int) -result);
    }
    return new PerfEvent((int) result, cpu);
  }
}
