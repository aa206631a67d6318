package dev.jfathom.recorder.count;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.capture.Sample;
import dev.jfathom.core.capture.SampleSink;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.core.finding.Finding;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.profile.Event;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.linux.bpf.StackCopier;
import dev.jfathom.linux.perf.BreakpointCost;
import dev.jfathom.linux.perf.PerfException;
import dev.jfathom.linux.perf.Trigger;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.recorder.collect.Targets;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.limit.LimitedEvents;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.source.Source;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps hardware breakpoints on a {@link Watch}'s functions as processes start and load code. */
final class BreakpointSource implements Source, SampleSink {
  /** The most processes that get breakpoints, since each needs its own ring buffers. */
  private static final int MAX_PROCESSES = 8;

  /** How long an ended process is remembered, since its hits can still be on their way. */
  private static final long LINGER_NANOS = 100_000_000;

  /**
   * Missing functions are not reported this early, since a launched runtime may still be loading.
   */
  private static final long LOADING_NANOS = 2_000_000_000;

  private static final long[] NO_CALIBRATION = {};

  private static final class Member {
    List<NativeModule> searched = List.of();
    List<EntryPoint> functions = List.of();
    List<EntryPoint> tightlyCalled = List.of();
    long seenNanos;
  }

  private final Watch watch;
  private final Targets targets;
  private final Event event;
  private final int registers;
  private final LimitedEvents events;
  private final IntObjectHashMap<Member> members = new IntObjectHashMap<>();
  private final Set<String> obstacles = new LinkedHashSet<>();
  private int pid;
  private long startNanos;
  private boolean found;
  private boolean stopped;

  /** Sets calibration breakpoints only if they and the functions fit in {@code registers}. */
  BreakpointSource(
      Watch watch,
      Targets targets,
      Event event,
      SampleQueue queue,
      Budget budget,
      int registers,
      @Nullable StackCopier copier) {
    this.watch = watch;
    this.targets = targets;
    this.event = event;
    this.registers = registers;
    try {
      long cost = BreakpointCost.measureNanos(copier);
      events =
          new LimitedEvents(
              event.name(), budget, copier, queue.newLane(this), cost, watch.observer());
    } catch (PerfException refusal) {
      throw Obstacles.explain(Trigger.Type.BREAKPOINT, refusal);
    }
  }

  /**
   * Throws a {@link SetupException} with the reason and the fix if breakpoints are not available.
   */
  static void check() {
    try {
      // Any address will do, since the breakpoint is never switched on.
      LimitedEvents.check(Trigger.breakpoint(Syscall.PAGE_SIZE));
    } catch (PerfException refusal) {
      throw Obstacles.explain(Trigger.Type.BREAKPOINT, refusal);
    }
  }

  @Override
  public void attach(int pid) {
    follow(pid);
    if (!found && !watch.waitsForLibrary()) {
      throw new SetupException(watch.whyAbsent());
    }
  }

  @Override
  public void prepare(int pid) {
    this.pid = pid;
  }

  @Override
  public void start(long startNanos) {
    this.startNanos = startNanos;
    watch.started();
    events.start(pid);
  }

  @Override
  public void afterDrain(int[] descendants) {
    if (!stopped) {
      followOrNote(pid);
      for (int descendant : descendants) {
        followOrNote(descendant);
      }
    }
    events.checkFailure();
    watch.settle(false);
    if (members.size() > 1) {
      dropEnded(IntHashSet.from(descendants));
    }
  }

  private void dropEnded(IntHashSet descendants) {
    for (int member : members.keys().toArray()) {
      if (member != pid
          && !descendants.contains(member)
          && System.nanoTime() - members.get(member).seenNanos > LINGER_NANOS
          && !members.remove(member).functions.isEmpty()) {
        events.uncover(member);
        watch.disarmed(member);
      }
    }
  }

  /**
   * Notes a failure instead of throwing it, so that the recording of the other events continues.
   */
  private void followOrNote(int process) {
    try {
      follow(process);
    } catch (SetupException obstacle) {
      obstacles.add(String.valueOf(obstacle.getMessage()));
    }
  }

  private void follow(int process) {
    Member member = members.get(process);
    if (member == null) {
      member = new Member();
      members.put(process, member);
    }
    member.seenNanos = System.nanoTime();
    List<NativeModule> modules = targets.get(process).modules();
    if (!modules.equals(member.searched)) {
      member.searched = modules;
      List<EntryPoint> functions = watch.find(modules);
      if (!functions.equals(member.functions)) {
        member.functions = List.of();
        arm(process, member, functions);
        member.functions = functions;
        found |= !functions.isEmpty();
      }
    }
    // A launched runtime gets its breakpoints before its flags can be read, so check again.
    if (!watch.tightlyCalled(process, member.functions).equals(member.tightlyCalled)) {
      cover(process, member, member.functions);
    }
  }

  private void arm(int process, Member target, List<EntryPoint> functions) {
    Architecture cpu = targets.get(process).architecture();
    if (cpu.modeBits() != 0 && !functions.isEmpty()) {
      // A breakpoint there needs the length of its instruction, which a Trigger does not carry.
      throw new SetupException(
          "it is unsupported in %s processes: record cpu or wall there".formatted(cpu.cpuName()));
    }
    int armed = 0;
    for (var member : members.values()) {
      armed += member.value.functions.isEmpty() ? 0 : 1;
    }
    if (armed >= MAX_PROCESSES) {
      throw new SetupException(
          "only %d processes are watched at a time: attach to the one that matters"
              .formatted(MAX_PROCESSES));
    }
    events.uncover(process);
    watch.disarmed(process);
    target.tightlyCalled = List.of();
    if (!functions.isEmpty()) {
      cover(process, target, functions);
      watch.armed(process, functions);
    }
  }

  private void cover(int process, Member member, List<EntryPoint> functions) {
    member.tightlyCalled = watch.tightlyCalled(process, functions);
    boolean isTight = !member.tightlyCalled.isEmpty();
    long[] addresses =
        (isTight ? member.tightlyCalled : functions)
            .stream().mapToLong(EntryPoint::address).toArray();
    boolean isCalibrated = isTight && 2 * addresses.length <= registers;
    try {
      cover(process, addresses, isCalibrated ? calibrationsOf(process, addresses) : NO_CALIBRATION);
    } catch (PerfException refusal) {
      throw Obstacles.explain(Trigger.Type.BREAKPOINT, refusal);
    }
  }

  private long[] calibrationsOf(int process, long[] functions) {
    Architecture cpu = targets.get(process).architecture();
    Memory code = new ProcessMemory(process);
    return Arrays.stream(functions)
        .map(function -> cpu.nextInstruction(code, function))
        .filter(calibration ->
            calibration != 0 && Arrays.stream(functions).noneMatch(entry -> entry == calibration))
        .toArray();
  }

  private void cover(int process, long[] functions, long[] calibrations) throws PerfException {
    try {
      events.coverCalls(process, functions, calibrations);
    } catch (PerfException refusal) {
      // A debugger or another profiler may be using the registers for the calibration breakpoints.
      if (refusal.errno() != Errno.ENOSPC || calibrations.length == 0) {
        throw refusal;
      }
      events.coverCalls(process, functions, NO_CALIBRATION);
    }
  }

  @Override
  public void batchStarted() {
    targets.advanced();
    watch.batchStarted();
  }

  @Override
  public void sample(Sample hit) {
    StackSnapshot snapshot = hit.snapshot();
    Member member = hit.weight() == 0 ? null : members.get(snapshot.pid());
    for (int i = 0; member != null && i < member.functions.size(); i++) {
      if (member.functions.get(i).address() == snapshot.registers().pc()) {
        watch.called(member.functions.get(i), hit);
      }
    }
  }

  @Override
  public void flush() {
    watch.settle(true);
  }

  @Override
  public void stop() {
    stopped = true;
    events.stop();
    watch.stopped();
  }

  @Override
  public long samples() {
    return watch.samples();
  }

  @Override
  public long lost() {
    return events.lost();
  }

  @Override
  public List<String> obstacles() {
    if (obstacles.isEmpty() && System.nanoTime() - startNanos < LOADING_NANOS) {
      return List.of();
    }
    String heading = (found ? "not all of " : "so far nothing of ") + event.name();
    return causes().stream().map(cause -> heading + " is recorded: " + cause).toList();
  }

  private Set<String> causes() {
    return found || !obstacles.isEmpty() ? obstacles : Set.of(watch.whyAbsent());
  }

  @Override
  public List<Finding> findings() {
    List<Finding> findings = events.findings();
    String name = event.name();
    events.tightLoopError().stream()
        .boxed()
        .flatMap(factor -> watch.tightLoopError(factor).stream())
        .forEach(detail -> findings.add(new Finding(detail, name)));
    for (String cause : causes()) {
      Detail detail = found ? new Detail.PartlyRecorded(cause) : new Detail.NotRecorded(cause);
      findings.add(new Finding(detail, name));
    }
    return findings;
  }

  @Override
  public void close() {
    events.close();
  }
}
