package dev.jfathom;

import static dev.jfathom.Inlining.INCLUDE;
import static dev.jfathom.Inlining.SKIP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.StackWalker.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Tests the library on the JVM that runs the tests, whose StackWalker gives the expected frames.
 */
@Timeout(180)
class CurrentProcessTest {
  private static final Target SELF = Target.ofCurrentProcess();
  private static final StackWalker JVM_WALKER = StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES);

  /** One stack as we and the JVM see it. They differ only in the innermost method's position. */
  private record Views(Snapshot ours, List<StackWalker.StackFrame> jvms) {
    static Views take() {
      return new Views(SELF.snapshotCurrentThread(), JVM_WALKER.walk(all -> all.toList()));
    }

    void assertAgreement() {
      List<Frame> frames = ours.frames(INCLUDE);
      assertThat(ours.status()).as("%s", ours).isEqualTo(Snapshot.Status.COMPLETE);
      assertThat(frames.getFirst().name()).isEqualTo("take");
      assertThat(
              frames.stream()
                  .filter(frame -> frame.kind() == Frame.Kind.JAVA)
                  .skip(1)
                  .map(
                      f -> f.name() + ":" + f.line().orElse(0) + "@" + f.bytecodeIndex().orElse(0)))
          .startsWith(
              jvms.stream()
                  .skip(1)
                  .map(f ->
                      "%s:%d@%d"
                          .formatted(
                              f.getMethodName(),
                              Math.max(0, f.getLineNumber()),
                              Math.max(0, f.getByteCodeIndex())))
                  .toArray(String[]::new));
    }
  }

  @AfterAll
  static void close() {
    SELF.close();
  }

  @Test
  void walksTheCurrentThreadAsTheJvmDoesAndThenIntoNativeCode() throws Exception {
    Views views = onNewThread(() -> atDepth(3000, Views::take));

    views.assertAgreement();
    List<Frame> frames = views.ours.frames(INCLUDE);
    assertThat(frames.getFirst().className()).contains(Views.class.getName());
    assertThat(frames).map(Frame::sp).isSorted().doesNotContain(0L);
    assertThat(frames).map(Frame::pc).doesNotContain(0L);
    assertThat(frames).map(Frame::kind).contains(Frame.Kind.VM).endsWith(Frame.Kind.NATIVE);
    assertThat(views.ours.thread().name()).isEqualTo("a name of more than 15 bytes");
  }

  /** After a wait, all but the innermost frames stay in the heap. */
  @Test
  void walksVirtualThreadsThatCompeteForIt() throws Exception {
    Supplier<Views> afterWait =
        () -> {
          LockSupport.parkNanos(1_000_000);
          return Views.take();
        };
    try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Views>> all = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        int depth = 10 * i;
        all.add(virtual.submit(() -> atDepth(depth, afterWait)));
      }
      for (Future<Views> views : all) {
        views.get().assertAgreement();
      }
    }
  }

  @Test
  void inlinedFramesAreAChoiceAndCountsAgree() {
    Snapshot snapshot;
    do {
      for (int i = 0; i < 1000; i++) {
        host(() -> null);
      }
      snapshot = host(SELF::snapshotCurrentThread);
    } while (!named("small", snapshot).isInlined());

    Frame small = named("small", snapshot);
    Frame physical =
        snapshot.frames(SKIP).stream().filter(f -> f.sp() == small.sp()).findAny().get();
    assertThat(small.pc()).isEqualTo(physical.pc());
    assertThat(small.tier())
        .isEqualTo(physical.tier())
        .isIn(Frame.Tier.BASELINE, Frame.Tier.OPTIMIZED);
    assertThat(snapshot.frames(SKIP))
        .isEqualTo(snapshot.frames(INCLUDE).stream().filter(f -> !f.isInlined()).toList())
        .hasSize(snapshot.frameCount(SKIP));
    assertThat(snapshot.frames(INCLUDE)).hasSize(snapshot.frameCount(INCLUDE));

    List<Frame> visited = new ArrayList<>();
    assertThat(snapshot.walk(SKIP, frame -> visited.add(frame) && visited.size() < 3)).isEqualTo(3);
    assertThat(visited).isEqualTo(snapshot.frames(SKIP).subList(0, 3));
  }

  @Test
  void readsAnotherThreadOnlyWhileItWaits() throws Exception {
    AtomicBoolean spins = new AtomicBoolean(true);
    CountDownLatch end = new CountDownLatch(1);
    FutureTask<Boolean> task =
        new FutureTask<>(() -> {
          while (spins.get()) {
            Thread.onSpinWait();
          }
          end.await();
          return true;
        });
    Thread other = Thread.ofPlatform().name("other").daemon().start(task);
    try {
      TargetThread thread = listed(other);
      awaitRefusal(thread, Refusal.Reason.UNSUPPORTED);
      spins.set(false);
      while (!SELF.snapshot(thread).toString().contains("CountDownLatch.await")) {
        Thread.sleep(1);
      }
      end.countDown();
      awaitRefusal(thread, Refusal.Reason.EXITED);
      assertThatThrownBy(SELF.snapshot(thread)::orElseThrow)
          .isInstanceOf(JfathomException.class)
          .hasMessageContainingAll("other", "exited");
    } finally {
      spins.set(false);
      end.countDown();
    }
    assertThat(task.get()).isTrue();
  }

  @Test
  void framesThatTellTheSameAreEqual() {
    List<Frame> first = SELF.snapshotCurrentThread().frames(SKIP);
    List<Frame> second = SELF.snapshotCurrentThread().frames(SKIP);

    assertThat(second.getLast()).isEqualTo(first.getLast()).hasSameHashCodeAs(first.getLast());
    assertThat(second.getFirst()).isNotEqualTo(first.getFirst());
  }

  @Test
  void worksOnAnInterruptedThreadAndLeavesItSo() throws Exception {
    Snapshot snapshot =
        onNewThread(() -> {
          Thread.currentThread().interrupt();
          try (Target fresh = Target.ofCurrentProcess()) {
            return fresh.snapshotCurrentThread();
          } finally {
            assertThat(Thread.interrupted()).isTrue();
          }
        });

    assertThat(nativeNames(snapshot))
        .isEqualTo(nativeNames(onNewThread(SELF::snapshotCurrentThread)));
  }

  @Test
  void registersThatFitNoFrameGiveNoCompleteStack() {
    TargetThread me = SELF.snapshotCurrentThread().thread();

    Snapshot snapshot = SELF.snapshot(me, Registers.of(1, 2, 3)).orElseThrow();

    assertThat(snapshot.status()).isEqualTo(Snapshot.Status.INCOMPLETE);
    assertThat(snapshot.frames(SKIP).getLast().name()).startsWith("[incomplete: ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SELF.snapshot(me, Registers.of(1, 2, 3).with("x30", 4)));
  }

  @Test
  void misuseIsRefusedAndSnapshotsOutliveTheirTarget() {
    Target closed = Target.ofProcess(ProcessHandle.current().pid());
    Snapshot snapshot = closed.snapshotCurrentThread();
    closed.close();
    closed.close();

    assertThat(snapshot.frames(INCLUDE).getFirst().name()).startsWith("misuseIsRefused");
    assertThatIllegalStateException().isThrownBy(closed::threads);
    assertThatIllegalArgumentException().isThrownBy(() -> SELF.snapshot(snapshot.thread()));
    for (long pid : new long[] {-1, 0, 99_999_999, 1L << 32 | 1}) {
      assertThatThrownBy(() -> Target.ofProcess(pid).close())
          .isInstanceOf(JfathomException.class)
          .hasMessageContaining("no process " + pid);
    }
  }

  private static <T> T host(Supplier<T> inner) {
    return small(inner);
  }

  private static <T> T small(Supplier<T> inner) {
    return inner.get();
  }

  private static <T> T atDepth(int depth, Supplier<T> inner) {
    return depth == 0 ? inner.get() : atDepth(depth - 1, inner);
  }

  private static <T> T onNewThread(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().name("a name of more than 15 bytes").start(task);
    return task.get();
  }

  private static List<String> nativeNames(Snapshot snapshot) {
    return snapshot.frames(SKIP).stream()
        .filter(f -> f.library().isPresent())
        .map(Frame::name)
        .toList();
  }

  private static Frame named(String name, Snapshot snapshot) {
    return snapshot.frames(INCLUDE).stream().filter(f -> f.name().equals(name)).findAny().get();
  }

  private static TargetThread listed(Thread thread) throws InterruptedException {
    while (true) {
      for (TargetThread found : SELF.threads()) {
        if (found.javaId().orElse(0) == thread.threadId()) {
          return found;
        }
      }
      Thread.sleep(1);
    }
  }

  /**
   * Polls until the thread is refused. A running thread can be read whenever it pauses for the VM.
   */
  private static void awaitRefusal(TargetThread thread, Refusal.Reason reason)
      throws InterruptedException {
    while (!(SELF.snapshot(thread) instanceof Refusal refusal && refusal.reason() == reason)) {
      Thread.sleep(1);
    }
  }
}
