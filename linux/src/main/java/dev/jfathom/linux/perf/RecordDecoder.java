package dev.jfathom.linux.perf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.proc.Host;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records that {@link EventSource}'s events write. After the header they hold:
 *
 * <pre>
 * sample      origin, depth, chain[depth], abi, registers (if abi), stack
 * of a timer  origin, period, CPU time (if it reports that), and the rest as above
 * mmap        pid, tid, address, length, offset, device, inode, generation, rights, path, origin
 * comm        pid, tid, name, origin
 * fork, exit  pid, parent pid, tid, parent tid, time, origin
 * lost        event id, count, origin
 *
 * origin      pid, tid, time, event id, CPU
 * stack       size, bytes[size], used (if size); left out if a {@link StackCopier} copies it
 * </pre>
 */
final class RecordDecoder {
  private static final long SAMPLE_TID = 1 << 1;
  private static final long SAMPLE_TIME = 1 << 2;
  private static final long SAMPLE_READ = 1 << 4;
  private static final long SAMPLE_CALLCHAIN = 1 << 5;
  private static final long SAMPLE_ID = 1 << 6;
  private static final long SAMPLE_CPU = 1 << 7;
  private static final long SAMPLE_PERIOD = 1 << 8;
  private static final long SAMPLE_REGS_USER = 1 << 12;
  private static final long SAMPLE_STACK_USER = 1 << 13;
  private static final long SAMPLE_TYPE =
      SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_CPU | SAMPLE_CALLCHAIN | SAMPLE_REGS_USER;

  private static final int LOST = 2;
  private static final int COMM = 3;
  private static final int EXIT = 4;
  private static final int FORK = 7;
  static final int SAMPLE = 9;
  private static final int MMAP2 = 10;

  private static final int PID_AT = 8;
  private static final int TID_AT = 12;
  private static final int SAMPLE_TIME_AT = 16;
  private static final int SAMPLE_EVENT_AT = 24;
  private static final int SAMPLE_CPU_AT = 32;
  private static final int SAMPLE_CHAIN_AT = 40;
  private static final int TIMER_PERIOD_AT = 40;
  private static final int TIMER_CPU_TIME_AT = 48;
  private static final int MMAP_ADDRESS_AT = 16;
  private static final int MMAP_LENGTH_AT = 24;
  private static final int MMAP_OFFSET_AT = 32;
  private static final int MMAP_INODE_AT = 48;
  private static final int MMAP_PATH_AT = 72;
  private static final int COMM_NAME_AT = 16;
  private static final int TASK_PARENT_PID_AT = 12;
  private static final int TASK_TID_AT = 16;
  private static final int TASK_PARENT_TID_AT = 20;
  private static final int LOST_COUNT_AT = 16;
  private static final int ORIGIN_SIZE = 32;
  private static final int TIME_BEFORE_END = 24;

  private static final int MISC_COMM_EXEC = 1 << 13;

  /** Call chain entries at or above this value are no addresses, but mark a change of context. */
  private static final long CONTEXT_MARKERS = -4095;

  private static final String ANONYMOUS = "//anon";

  /** Perf's timestamps ignore time namespaces, and {@link System#nanoTime} does not. */
  private static final long CLOCK_OFFSET_NANOS = Host.monotonicOffsetNanos();

  private final List<PerfRing> rings;
  private final EventSwitch eventSwitch;
  private final @Nullable StackCopier copier;
  private final Sample sample = new Sample();
  private final StackSnapshot snapshot = sample.snapshot();
  private final StackEnds stackEnds = new StackEnds();
  private SampleFilter filter = SampleFilter.KEEP_ALL;
  private long lost;
  private long withoutCopy;

  RecordDecoder(List<PerfRing> rings, EventSwitch eventSwitch, @Nullable StackCopier copier) {
    this.copier = copier;
    this.eventSwitch = eventSwitch;
    this.rings = rings;
  }

  /** The time of the ring's next record, on the clock of {@link System#nanoTime}. */
  static long time(PerfRing ring) {
    return CLOCK_OFFSET_NANOS
        + ring.s64(ring.type() == SAMPLE ? SAMPLE_TIME_AT : ring.size() - TIME_BEFORE_END);
  }

  /** The fields that every sample has. */
  static long sampleType(boolean withStack) {
    return SAMPLE_TYPE | (withStack ? SAMPLE_STACK_USER : 0);
  }

  /**
   * The fields that a kind of event has besides those of {@link #sampleType}. Each takes one word.
   */
  static long timerFields(SampleFilter.Kind kind) {
    return switch (kind) {
      case ORDINARY -> 0;
      case TIMER -> SAMPLE_PERIOD;
      case TIMER_WITH_CPU_TIME -> SAMPLE_PERIOD | SAMPLE_READ;
    };
  }

  void filterBy(SampleFilter filter) {
    this.filter = filter;
  }

  long lost() {
    return lost;
  }

  /** The samples that perf has reported, but whose stacks BPF has not copied. */
  long withoutCopy() {
    return withoutCopy;
  }

  void startBatch() {
    stackEnds.forget();
  }

  void decode(PerfRing ring, SampleSink sink) {
    int pid = ring.s32(PID_AT);
    switch (ring.type()) {
      case SAMPLE -> sample(ring, pid, sink);
      case MMAP2 -> sink.codeMapped(pid, mapping(ring));
      case COMM -> {
        if ((ring.misc() & MISC_COMM_EXEC) != 0) {
          // Whichever thread called exec now has the first thread's id.
          releaseClaims(pid);
          sink.execed(pid);
        }
        sink.threadNamed(pid, ring.s32(TID_AT), text(ring, COMM_NAME_AT), time(ring));
      }
      case FORK -> {
        int tid = ring.s32(TASK_TID_AT);
        int parentTid = ring.s32(TASK_PARENT_TID_AT);
        filter.threadStarted(pid, tid, ring.s32(TASK_PARENT_PID_AT), parentTid, time(ring));
        sink.threadStarted(pid, tid, parentTid);
      }
      case EXIT -> {
        releaseClaims(ring.s32(TASK_TID_AT));
        filter.threadExited(ring.s32(TASK_TID_AT));
        sink.threadExited(pid, ring.s32(TASK_TID_AT), time(ring));
      }
      case LOST -> lost += ring.countsLosses() ? ring.s64(LOST_COUNT_AT) : 0;
      default -> {}
    }
  }

  private Mapping mapping(PerfRing ring) {
    long start = ring.s64(MMAP_ADDRESS_AT);
    String path = text(ring, MMAP_PATH_AT);
    return new Mapping(
        start,
        start + ring.s64(MMAP_LENGTH_AT),
        true,
        ring.s64(MMAP_OFFSET_AT),
        ring.s64(MMAP_INODE_AT),
        path.equals(ANONYMOUS) ? "" : path);
  }

  private void sample(PerfRing ring, int pid, SampleSink sink) {
    int tid = ring.s32(TID_AT);
    long eventId = ring.s64(SAMPLE_EVENT_AT);
    SampleFilter.Kind kind = filter.kindOf(eventId);
    int chainAt = SAMPLE_CHAIN_AT + Long.bitCount(timerFields(kind)) * Long.BYTES;
    int entries = (int) ring.s64(chainAt);
    int abiAt = chainAt + (1 + entries) * Long.BYTES;
    // An event whose samples lack copies must not claim its thread, so it never gets to the filter.
    if (!findCopy(ring, abiAt)) {
      withoutCopy += kind == SampleFilter.Kind.ORDINARY ? 1 : 0;
      return;
    }
    if (!keeps(ring, tid, eventId, kind)) {
      return;
    }
    if (copier != null && copier.wasLeftOut()) {
      withoutCopy += filter.weightOf(eventId);
      return;
    }
    snapshot.identify(pid, tid, time(ring));
    copyKernelChain(ring, chainAt + Long.BYTES, entries);
    int stackAt = copyRegisters(ring, abiAt);
    if (snapshot.registers().sp() == 0) {
      snapshot.prepareStack(0, 0);
      snapshot.saved().clear();
    } else if (copier == null) {
      copyStack(ring, stackAt);
    } else {
      copier.fill(snapshot);
    }
    sample.weigh(filter.weightOf(eventId), snapshot.timeNanos());
    sink.sample(sample);
  }

  private boolean findCopy(PerfRing ring, int abiAt) {
    if (copier == null) {
      return true;
    }
    SampledRegisters layout = SampledRegisters.of(ring.s64(abiAt));
    int first = abiAt + Long.BYTES;
    return copier.find(
        ring.s32(SAMPLE_CPU_AT),
        ring.s64(SAMPLE_TIME_AT),
        layout == null ? 0 : layout.sp(ring, first),
        layout == null ? 0 : layout.pc(ring, first));
  }

  private void copyKernelChain(PerfRing ring, int first, int entries) {
    long[] kernelChain = sample.prepareKernelChain(entries);
    int depth = 0;
    for (int entry = 0; entry < entries; entry++) {
      long address = ring.s64(first + entry * Long.BYTES);
      if (Long.compareUnsigned(address, CONTEXT_MARKERS) < 0) {
        kernelChain[depth++] = address;
      }
    }
    sample.prepareKernelChain(depth);
  }

  private boolean keeps(PerfRing ring, int tid, long eventId, SampleFilter.Kind kind) {
    if (kind == SampleFilter.Kind.ORDINARY) {
      EventSwitch.Entry event = eventSwitch.noteSample(eventId);
      return ring.claim(tid, event == null ? 0 : event.trigger, eventId)
          && filter.keepsOrdinary(tid, ring.cpu(), time(ring));
    }
    long cpuNanos =
        kind == SampleFilter.Kind.TIMER
            ? SampleFilter.UNKNOWN_CPU_TIME
            : ring.s64(TIMER_CPU_TIME_AT);
    return filter.keepsTimed(tid, eventId, ring.s64(TIMER_PERIOD_AT), cpuNanos, time(ring));
  }

  /** Returns where the next field starts. The registers of an unknown CPU stay unknown. */
  private int copyRegisters(PerfRing ring, int abiAt) {
    long kind = ring.s64(abiAt);
    int first = abiAt + Long.BYTES;
    SampledRegisters layout = SampledRegisters.of(kind);
    if (layout == null) {
      snapshot.registers().clear();
    } else {
      layout.copy(ring, first, snapshot.registers());
    }
    return first + (kind == SampledRegisters.ABI_NONE ? 0 : SampledRegisters.WORDS * Long.BYTES);
  }

  private void copyStack(PerfRing ring, int sizeAt) {
    int size = (int) ring.s64(sizeAt);
    int first = sizeAt + Long.BYTES;
    long sp = snapshot.registers().sp();
    int copied = size == 0 ? 0 : (int) ring.s64(first + size);
    int used = stackEnds.lengthOf(snapshot.tid(), sp, copied);
    ring.copy(first, snapshot.prepareStack(sp, used), used);
  }

  private void releaseClaims(int tid) {
    for (int i = 0; i < rings.size(); i++) {
      rings.get(i).releaseClaim(tid);
    }
  }

  private static String text(PerfRing ring, int at) {
    byte[] padded = new byte[ring.size() - ORIGIN_SIZE - at];
    ring.copy(at, padded, padded.length);
    int length = 0;
    while (length < padded.length && padded[length] != 0) {
      length++;
    }
    return new String(padded, 0, length, UTF_8);
  }
}
