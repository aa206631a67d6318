package dev.jfathom.linux.launch;

import static dev.jfathom.linux.sys.OpenFlags.AT_FDCWD;
import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.linux.sys.WaitId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A shell that sets one byte of another process to zero if this process dies, however it dies. It
 * waits on a pipe that only we can write to. It runs in its own session, so that signals to our
 * process group do not reach it.
 *
 * <p>It writes through a descriptor of the other process's memory that is opened beforehand. That
 * descriptor is tied to one address space, so nothing is written after an exec or to a reused pid.
 */
public final class ByteGuard implements AutoCloseable {
  /**
   * Descriptor 0 is the pipe, 1 the memory at the byte, and 2 the list of mappings. A write to an
   * address space that has gone transfers nothing, and shells repeat it for ever. The list is empty
   * by then, and the CPU limit covers the moment between the two steps.
   */
  private static final String SCRIPT =
      "trap '' HUP INT TERM; cd /; ulimit -t 1;"
          + " read -r line || { read -r line <&2 && printf '\\000'; }";

  private static final int O_WRONLY = 1;
  private static final int SEEK_SET = 0;

  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final int pipe;

  private ByteGuard(int pipe) {
    this.pipe = pipe;
  }

  /**
   * Starts a guard for the byte at an address. Empty if the memory cannot be opened, or there is no
   * shell.
   */
  public static Optional<ByteGuard> start(int pid, long address) {
    NativeBuffer ends = NativeBuffer.scratch();
    if (Syscall.PIPE2.call(ends.address(), O_CLOEXEC) < 0) {
      return Optional.empty();
    }
    int readEnd = ends.bytes().getInt(0);
    ByteGuard guard = new ByteGuard(ends.bytes().getInt(Integer.BYTES));
    String folder = "/proc/" + pid + "/task/" + new ProcessFiles(pid).liveThread();
    int memory = open(folder + "/mem", O_WRONLY);
    List<Integer> descriptors = List.of(readEnd, memory, open(folder + "/maps", 0));
    boolean works =
        descriptors.stream().allMatch(descriptor -> descriptor >= 0)
            && Syscall.LSEEK.call(memory, address, SEEK_SET) == address
            && guard.spawn(descriptors);
    descriptors.forEach(descriptor -> Syscall.CLOSE.call(descriptor));
    if (!works) {
      Syscall.CLOSE.call(guard.pipe);
    }
    return works ? Optional.of(guard) : Optional.empty();
  }

  /** Ends the shell without a write. To be called once. */
  @Override
  public void close() {
    NativeBuffer line = NativeBuffer.scratch();
    line.bytes().put(0, (byte) '\n');
    Syscall.WRITE.call(pipe, line.address(), 1);
    Syscall.CLOSE.call(pipe);
    ended.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
  }

  /** Starts the shell from a new thread, since a thread that traces must have no children. */
  private boolean spawn(List<Integer> descriptors) {
    Thread.ofPlatform()
        .name("jfathom-guard")
        .daemon()
        .uncaughtExceptionHandler((_, failure) -> started.completeExceptionally(failure))
        .start(() -> {
          int shell =
              Spawner.spawnAlone(List.of("/bin/sh", "-c", SCRIPT, "jfathom-guard"), descriptors);
          started.complete(shell > 0);
          if (shell > 0) {
            WaitId.await(WaitId.P_PID, shell, NativeBuffer.scratch(), WaitId.WEXITED);
          }
          ended.complete(true);
        });
    return started.join();
  }

  private static int open(String path, int flags) {
    NativeBuffer name = NativeBuffer.scratch();
    name.bytes().put(0, path.getBytes(US_ASCII));
    return (int) Syscall.OPENAT.call(AT_FDCWD, name.address(), flags | O_CLOEXEC);
  }
}
