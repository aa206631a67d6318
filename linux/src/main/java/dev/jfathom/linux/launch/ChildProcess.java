package dev.jfathom.linux.launch;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.linux.sys.WaitId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntConsumer;

/**
 * A command that we started and that we reap, unknown to the JDK's reaper. Thread-safe.
 *
 * <p>Its parent is a thread that starts nothing else. Perf events opened on that thread reach the
 * command by inheritance before its first instruction, with no shell in between to rewrite its
 * environment. The thread lasts as long as the command, which may have asked to be killed when its
 * parent exits.
 */
public final class ChildProcess implements AutoCloseable {
  private static final int KILLED_BY_SIGNAL = 128;
  private static final int RUNNING = -1;

  /**
   * Stands for an exit status that is lost: the kernel itself reaps the children of a process that
   * ignores SIGCHLD.
   */
  private static final int STATUS_DISCARDED = -2;

  private final CompletableFuture<Integer> pid = new CompletableFuture<>();
  private final CompletableFuture<Boolean> mayReap = new CompletableFuture<>();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();

  private volatile long startNanos;

  private ChildProcess() {}

  /**
   * Starts a command. It stays a zombie, whose clocks can be read, until awaited or closed.
   *
   * @param prepare gets the parent thread's id first; if it throws, nothing is started
   * @throws SetupException if the command cannot be executed
   */
  public static ChildProcess start(List<String> command, IntConsumer prepare) {
    ChildProcess child = new ChildProcess();
    Thread.ofPlatform().name("jfathom-parent").daemon().start(() -> child.parent(command, prepare));
    try {
      child.pid.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof SetupException cause ? cause : failure;
    }
    return child;
  }

  public int pid() {
    return pid.join();
  }

  /** Just before the command started, by the monotonic clock. */
  public long startNanos() {
    return startNanos;
  }

  public synchronized boolean hasExited() {
    return status.isDone() || waitFor(WaitId.WNOHANG | WaitId.WNOWAIT) != RUNNING;
  }

  /** Does nothing once the command has been reaped, since its pid may then be another's. */
  public synchronized void signal(int number) {
    if (!status.isDone()) {
      Syscall.KILL.call(pid(), number);
    }
  }

  /** The exit status, or 128 plus the number of the fatal signal. */
  public int awaitExit() {
    close();
    if (status.join() == STATUS_DISCARDED) {
      throw new SetupException(
          "the command's exit status is unknown because SIGCHLD is ignored: start jfathom with"
              + " that signal's default action");
    }
    return status.join();
  }

  /** Leaves the command running, to be reaped when it exits. */
  @Override
  public void close() {
    mayReap.complete(true);
  }

  private void parent(List<String> command, IntConsumer prepare) {
    try {
      prepare.accept((int) Syscall.GETTID.call());
      startNanos = System.nanoTime();
      pid.complete(Spawner.spawn(command));
    } catch (RuntimeException | Error failure) {
      pid.completeExceptionally(failure);
      return;
    }
    try {
      mayReap.join();
      waitFor(WaitId.WNOWAIT);
      synchronized (this) {
        status.complete(waitFor(0));
      }
    } catch (RuntimeException | Error failure) {
      status.completeExceptionally(failure);
    }
  }

  private int waitFor(int options) {
    NativeBuffer info = NativeBuffer.scratch();
    if (!WaitId.await(WaitId.P_PID, pid(), info, WaitId.WEXITED | options)) {
      return STATUS_DISCARDED;
    }
    return switch (info.bytes().getInt(WaitId.CODE_AT)) {
      case WaitId.CLD_EXITED -> info.bytes().getInt(WaitId.STATUS_AT);
      case WaitId.CLD_KILLED, WaitId.CLD_DUMPED ->
          KILLED_BY_SIGNAL + info.bytes().getInt(WaitId.STATUS_AT);
      default -> RUNNING;
    };
  }
}
