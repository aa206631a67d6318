package dev.jfathom.linux.process;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import org.jspecify.annotations.Nullable;

/**
 * A live process's memory, read without stopping it. Allocates nothing while its first thread
 * lives. Not thread-safe.
 */
public final class ProcessMemory implements Memory {
  /** Why reads work or do not. */
  public enum Access {
    ALLOWED,
    DENIED,
    /** The process has exited, or is a kernel thread. */
    GONE
  }

  private static final int TRANSFER_SIZE = 64 * 1024;

  /** The most ranges that one system call can read (IOV_MAX). */
  private static final int MAX_RANGES = 1024;

  private static final int IOVEC_SIZE = 16;
  private static final int IOVEC_LENGTH = 8;

  private final int pid;
  private final NativeBuffer transfer = NativeBuffer.allocate(TRANSFER_SIZE);
  private final NativeBuffer local = NativeBuffer.allocate(IOVEC_SIZE);
  private final NativeBuffer remote = NativeBuffer.allocate(MAX_RANGES * IOVEC_SIZE);

  /**
   * The thread through which memory is accessed: the first, unless that has exited before others.
   */
  private int liveTid;

  private boolean disconnected;
  private long lastReadable;
  private @Nullable KeptMemory kept;
  private boolean hasExited;

  public ProcessMemory(int pid) {
    this.pid = pid;
    liveTid = pid;
  }

  /** Makes every later access fail, which is necessary once the pid may have been reused. */
  public void disconnect() {
    disconnected = true;
  }

  /** Whether the kernel refuses us a process's memory. Takes one system call and no buffer. */
  public static boolean isDenied(int pid) {
    return tryAccess(pid) == Access.DENIED;
  }

  /**
   * Keeps reads working after the process has exited, until {@link #stopKeeping}, if we have the
   * rights that {@link KeptMemory} needs. Its memory is not freed until then.
   */
  public void keepPastExit() {
    kept = kept == null ? new KeptMemory(pid) : kept;
  }

  public void stopKeeping() {
    if (kept != null) {
      kept.release();
      kept = null;
    }
  }

  /** Asks the kernel whether the memory can be read now. */
  public Access access() {
    Access access = liveTidIsValid() ? tryAccess(liveTid) : Access.GONE;
    if (access == Access.GONE && !disconnected) {
      liveTid = new ProcessFiles(pid).liveThread();
      return tryAccess(liveTid);
    }
    return access;
  }

  /** Checks that the thread is still in the process, since any process can reuse its id. */
  private boolean liveTidIsValid() {
    return !disconnected
        && (liveTid == pid || Syscall.TGKILL.call(pid, liveTid, 0) != -Errno.ESRCH);
  }

  /** Reads address 0, where the kind of error shows whether access is allowed. */
  private static Access tryAccess(int liveTid) {
    long ranges = oneByteAt(0);
    long result = Syscall.PROCESS_VM_READV.call(liveTid, ranges, 1, ranges + IOVEC_SIZE, 1, 0);
    if (result >= 0 || result == -Errno.EFAULT) {
      return Access.ALLOWED;
    }
    return result == -Errno.ESRCH ? Access.GONE : Access.DENIED;
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    int done = 0;
    while (done < length) {
      int wanted = Math.min(length - done, TRANSFER_SIZE);
      setRange(remote, 0, address + done, wanted);
      int count = fetch(1, wanted, into, offset + done);
      done += count;
      if (count < wanted) {
        break;
      }
    }
    return done;
  }

  @Override
  public void read(ReadBatch batch) {
    int next = 0;
    while (next < batch.size()) {
      int length = batch.length(next);
      if (length > TRANSFER_SIZE) {
        int count = read(batch.address(next), batch.data(), batch.offset(next), length);
        batch.setComplete(next++, count == length);
      } else {
        next = readRanges(batch, next);
      }
    }
  }

  /** Writes to memory that the process itself could write, and says whether that worked. */
  public boolean writeByte(long address, byte value) {
    transfer.bytes().put(0, value);
    setRange(remote, 0, address, 1);
    return move(Syscall.PROCESS_VM_WRITEV, 1, 1) == 1;
  }

  /** Reads as many ranges as one call can, and returns the first that is still to be tried. */
  private int readRanges(ReadBatch batch, int first) {
    int end = first;
    int total = 0;
    while (end < batch.size()
        && end - first < MAX_RANGES
        && batch.length(end) <= TRANSFER_SIZE - total) {
      setRange(remote, end - first, batch.address(end), batch.length(end));
      total += batch.length(end++);
    }
    int left = fetch(end - first, total, batch.data(), batch.offset(first));
    for (int range = first; range < end; range++) {
      left -= batch.length(range);
      batch.setComplete(range, left >= 0);
      if (left < 0) {
        // The kernel stops at the first byte that it cannot read.
        return range + 1;
      }
    }
    return end;
  }

  private int fetch(int ranges, int length, byte[] into, int offset) {
    long moved = hasExited ? -1 : move(Syscall.PROCESS_VM_READV, ranges, length);
    if (moved < 0 && kept != null && (hasExited || access() == Access.GONE)) {
      hasExited = true;
      moved = fetchKept(kept, ranges);
    }
    int count = (int) Math.max(0, moved);
    transfer.bytes().get(0, into, offset, count);
    return count;
  }

  private int fetchKept(KeptMemory memory, int ranges) {
    int done = 0;
    for (int range = 0; range < ranges; range++) {
      int length = (int) remote.bytes().getLong(range * IOVEC_SIZE + IOVEC_LENGTH);
      int count =
          memory.read(
              remote.bytes().getLong(range * IOVEC_SIZE), transfer.address() + done, length);
      done += count;
      if (count < length) {
        break;
      }
    }
    return done;
  }

  private long move(Syscall direction, int ranges, int length) {
    setRange(local, 0, transfer.address(), length);
    long moved = moveViaLiveThread(direction, local.address(), remote.address(), ranges);
    if (moved > 0) {
      lastReadable = remote.bytes().getLong(0);
    } else if (moved < 0 && switchThread()) {
      return moveViaLiveThread(direction, local.address(), remote.address(), ranges);
    }
    return moved;
  }

  /**
   * After a failure, switches to another thread if this one has exited. Most failures are just bad
   * addresses, which reading a good address shows without the cost of capturing errno.
   */
  private boolean switchThread() {
    long ranges = oneByteAt(lastReadable);
    int tried = liveTid;
    return moveViaLiveThread(Syscall.PROCESS_VM_READV, ranges, ranges + IOVEC_SIZE, 1) < 0
        && access() == Access.ALLOWED
        && liveTid != tried;
  }

  private long moveViaLiveThread(Syscall direction, long ours, long theirs, int ranges) {
    return liveTidIsValid() ? direction.attempt(liveTid, ours, 1, theirs, ranges) : -1;
  }

  /**
   * Returns the address of two iovecs: one for a scratch byte of ours, one for the process's byte.
   */
  private static long oneByteAt(long address) {
    NativeBuffer ranges = NativeBuffer.scratch();
    setRange(ranges, 0, ranges.address() + 2 * IOVEC_SIZE, 1);
    setRange(ranges, 1, address, 1);
    return ranges.address();
  }

  private static void setRange(NativeBuffer iovecs, int index, long address, int length) {
    iovecs.bytes().putLong(index * IOVEC_SIZE, address);
    iovecs.bytes().putLong(index * IOVEC_SIZE + IOVEC_LENGTH, length);
  }
}
