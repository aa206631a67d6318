package dev.jfathom.recorder.perf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.finding.Detail;
import dev.jfathom.linux.launch.ChildProcess;
import dev.jfathom.linux.perf.EventSource;
import dev.jfathom.linux.perf.RingSet;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.KernelSymbols;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.CpuClock;
import dev.jfathom.recorder.perf.coverage.Budget;
import dev.jfathom.recorder.perf.coverage.InheritedEvents;
import dev.jfathom.recorder.source.SampleQueue;
import dev.jfathom.recorder.support.Machine;
import dev.jfathom.recorder.support.TallyingSink;
import dev.jfathom.recorder.support.TallyingSink.Taken;
import dev.jfathom.recorder.support.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
@Tag("external")
class PerfSourceTest {
  private static final Duration INTERVAL = Duration.ofMillis(1);

  private final TallyingSink sink = new TallyingSink();
  private final SampleQueue queue = new SampleQueue();

  @BeforeEach
  void checkMachine() {
    Machine.needsTool("gcc");
    Machine.needsPerf();
  }

  @Test
  void copiesRegistersAndStack() throws Exception {
    // The smallest ring, so that every other record wraps around its end.
    try (Workload target = Workload.start("marked");
        PerfSource source = attach(target, new Budget(1000, 0))) {
      source.start(System.nanoTime());
      drainUntil(source, () -> sink.samples.size() >= 100);
    }
    for (Taken sample : sink.samples.subList(20, 100)) {
      for (int register = X86_64.RAX; register <= X86_64.R15; register++) {
        if (register != X86_64.RSP) {
          assertThat(sample.registers().get(register)).isEqualTo(100 + register);
        }
      }
      assertThat(sample.topOfStack()).isEqualTo(sample.registers().get(X86_64.RIP));
    }
    assertThat(sink.samples.getLast().stackSize()).isBetween(8L, 65_528L);
  }

  @Test
  void takesNothingOfTheMemoryAboveAStack() throws Exception {
    try (Workload target = Workload.start("covered");
        PerfSource source = attach(target, Budget.available())) {
      source.start(System.nanoTime());
      drainUntil(source, () -> sink.samples.size() >= 20);
    }

    assertThat(sink.samples.getLast().stackSize()).isBetween(16L << 10, 24L << 10);
  }

  @Test
  void followsNewThreadsInOrderOfTime() throws Exception {
    try (Workload target = Workload.start("idle", "3");
        PerfSource source = attach(target, Budget.available())) {
      long start = System.nanoTime();
      source.start(System.nanoTime());
      target.addSpinner();
      target.addSpinner();
      drainUntil(source, () -> threadsWith(50).size() == 2);

      int pid = target.pid();
      for (int tid : threadsWith(50)) {
        assertThat(sink.events)
            .containsSubsequence(
                pid + "/" + tid + " started by " + pid, pid + "/" + tid + " named spinner");
      }
      assertThat(sink.samples)
          .isSortedAccordingTo(Comparator.comparingLong(Taken::time))
          .allSatisfy(sample -> assertThat(sample.time()).isBetween(start, sample.batchTime()));
      assertThat(source.periodNanos()).isBetween(970_000L, 1_030_000L);
    }
  }

  @Test
  void samplesAThreadOnceThoughItHasSeveralEvents() throws Exception {
    EventSource clock = EventSource.taskClock(INTERVAL.toNanos(), null);
    int[] cpus = Host.cpus();
    try (Workload target = Workload.start("idle");
        RingSet rings = new RingSet(null);
        InheritedEvents events = new InheritedEvents(clock, rings, Budget.available(), cpus)) {
      // Opens duplicate events, as happens when threads start while they are being listed.
      for (int copy = 0; copy < 3; copy++) {
        events.coverOrPool(
            new ProcessFiles(target.pid()), finding -> Assertions.fail(finding.toString()));
      }
      events.enable();
      target.addSpinner();
      RecordRelay relay = new RecordRelay(sink, target.pid());
      while (relay.samples() < 300) {
        rings.await(5_000_000);
        rings.noteHeads();
        rings.drain(relay);
      }

      // If the samples of all three events were kept, two of every three gaps would be tiny.
      List<Taken> samples = sink.samples;
      assertThat(
              IntStream.range(1, samples.size())
                  .mapToLong(i -> samples.get(i).time() - samples.get(i - 1).time())
                  .filter(gap -> gap < clock.periodNanos() / 2)
                  .count())
          .isLessThan(samples.size() / 4);
    }
  }

  @Test
  void givesKernelFramesInnermostFirst() throws Exception {
    Machine.need(Machine.needsPerf(), "time in the kernel may not be sampled");
    try (Workload target = Workload.start("kernel");
        PerfSource source = attach(target, Budget.available())) {
      source.start(System.nanoTime());
      drainUntil(source, () -> sink.samples.size() >= 100);
    }
    KernelSymbols symbols = new KernelSymbols();
    List<List<Long>> chains =
        sink.samples.stream().map(Taken::kernelChain).filter(chain -> !chain.isEmpty()).toList();
    assertThat(chains).hasSizeGreaterThan(50);
    assertThat(chains).allSatisfy(chain -> assertThat(chain).allMatch(pc -> pc < -4095));
    Machine.need(symbols.name(chains.getFirst().getLast()) != null, "kernel symbols are hidden");
    assertThat(chains)
        .anySatisfy(chain ->
            assertThat(chain.stream().map(symbols::name))
                .containsSubsequence("vfs_read", "do_syscall_64"));
  }

  @Test
  void countsWhatAFullRingLosesAndWarnsOfMissedCode() throws Exception {
    try (Workload target = Workload.start("marked");
        PerfSource source = attach(target, new Budget(1000, 0))) {
      source.start(System.nanoTime());
      // The lock keeps the second thread from reading the ring buffers.
      synchronized (source) {
        awaitCpu(target, 200 * source.periodNanos());
      }
      drainUntil(source, () -> source.lost() > 0);
      drainUntil(source, () -> sink.events.contains(target.pid() + " mapped ?"));
      source.stop();
      drain(source);

      assertThat(sink.samples.size() + source.lost()).isGreaterThan(150);
    }
  }

  @Test
  void keepsSamplesWhileItsSinkStalls() throws Exception {
    long period = 4_000_000;
    try (Workload target = Workload.start("marked")) {
      TallyingSink stalling =
          new TallyingSink() {
            @Override
            public void batchStarted() {
              super.batchStarted();
              if (samples.isEmpty()) {
                awaitCpu(target, 250 * period);
              }
            }
          };
      try (PerfSource source = open(Duration.ofNanos(period), Budget.available(), stalling)) {
        source.attach(target.pid());
        source.start(System.nanoTime());
        drainUntil(source, () -> !stalling.samples.isEmpty());
        source.stop();
        drain(source);
      }

      // The rings alone hold 32 samples each.
      assertThat(stalling.samples)
          .hasSizeGreaterThan(180)
          .allSatisfy(sample -> assertThat(sample.time()).isLessThan(sample.batchTime()));
      Taken last = stalling.samples.getLast();
      assertThat(last.registers().get(X86_64.R15)).isEqualTo(100 + X86_64.R15);
      assertThat(last.topOfStack()).isEqualTo(last.registers().get(X86_64.RIP));
    }
  }

  @Test
  void beyondTheBudgetFindsTheBusyThreads() throws Exception {
    Budget budget = new Budget(2, Budget.available().lockedBytes());
    try (Workload target = Workload.start("idle", "500")) {
      target.addSpinner();
      try (PerfSource source = attach(target, budget)) {
        source.start(System.nanoTime());
        drainUntil(source, () -> threadsWith(20).size() == 1);
        target.addSpinner();
        drainUntil(source, () -> threadsWith(20).size() == 2);

        assertThat(perfDescriptors()).isEqualTo(2);
        assertThat(source.isBeyondBudget()).isTrue();
        assertThat(source.findings().getLast().detail())
            .isInstanceOfSatisfying(
                Detail.BusiestThreadsOnly.class,
                pool -> {
                  assertThat(pool.sampled()).isEqualTo(2);
                  assertThat(pool.cpus()).isEqualTo(Host.cpus().length);
                });
      }
      assertThat(perfDescriptors()).isZero();
    }
  }

  @Test
  void samplesALaunchedCommandAndItsChildFromTheStart() throws Exception {
    List<String> command = Workload.command("family", "100");
    try (PerfSource source = open(INTERVAL, Budget.available(), sink);
        ChildProcess child = ChildProcess.start(command, source::coverLaunch)) {
      int pid = child.pid();
      source.start(System.nanoTime());
      drainUntil(source, () -> sink.events.contains(pid + "/" + pid + " exited"));

      assertThat(child.awaitExit()).isEqualTo(3);
      assertThat(sink.events)
          .startsWith(pid + " execed", pid + "/" + pid + " named workload")
          .anyMatch(event -> event.startsWith(pid + " mapped /") && event.endsWith("/workload"));
      assertThat(threadsWith(1)).hasSize(2).contains(pid);
      assertThat(sink.samples).allMatch(sample -> sample.pid() == sample.tid());
      assertThat(source.descendants()).isEmpty();
    }
  }

  private PerfSource open(Duration interval, Budget budget, TallyingSink to) {
    return new PerfSource(PerfSource.clockFor(interval, null), budget, queue.newLane(to));
  }

  private PerfSource attach(Workload target, Budget budget) {
    PerfSource source = open(INTERVAL, budget, sink);
    source.attach(target.pid());
    return source;
  }

  private void drain(PerfSource source) {
    source.beforeDrain();
    queue.drain();
  }

  private List<Integer> threadsWith(int samples) {
    return sink.samples.stream()
        .map(Taken::tid)
        .distinct()
        .filter(tid -> sink.samplesOf(tid).size() >= samples)
        .toList();
  }

  private static void awaitCpu(Workload target, long nanos) {
    long start = CpuClock.nanos(target.pid());
    while (CpuClock.nanos(target.pid()) - start < nanos) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static long perfDescriptors() {
    return IntStream.of(ProcessFiles.self().descriptors())
        .filter(descriptor -> {
          try {
            Path link = Path.of("/proc/self/fd/" + descriptor);
            return Files.readSymbolicLink(link).toString().contains("perf_event");
          } catch (IOException closed) {
            return false;
          }
        })
        .count();
  }

  private void drainUntil(PerfSource source, BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      source.await(5_000_000);
      drain(source);
    }
  }
}
