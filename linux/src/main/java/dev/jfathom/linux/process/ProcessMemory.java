package dev.jfathom.linux.process;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.ReadBatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/**
 * A live process's memory, read without stopping it. Only a failed read allocates. Not thread-safe.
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

  /** IOV_MAX. */
  private static final int MAX_RANGES = 1024;

  private static final int IOVEC_SIZE = 16;
  private static final int IOVEC_LENGTH = 8;

  private final int pid;
  private final NativeBuffer transfer = NativeBuffer.allocate(TRANSFER_SIZE);
  private final NativeBuffer local = NativeBuffer.allocate(IOVEC_SIZE);
  private final NativeBuffer remote = NativeBuffer.allocate(MAX_RANGES * IOVEC_SIZE);

  /** The thread whose memory is read: the first, unless that has exited before the others. */
  private int door;

  private boolean disconnected;

  public ProcessMemory(int pid) {
    this.pid = pid;
    door = pid;
  }

  /** Makes every access fail from now on, as it must once the pid can be another's. */
  public void disconnect() {
    disconnected = true;
  }

  /** Asks the kernel now. */
  public Access access() {
    Access access = doorIsOurs() ? knock() : Access.GONE;
    if (access == Access.GONE && !disconnected) {
      door = new ProcessFiles(pid).liveThread();
      return knock();
    }
    return access;
  }

  /** The id of a thread that has exited can go to any process. */
  private boolean doorIsOurs() {
    return !disconnected && (door == pid || Syscall.TGKILL.call(pid, door, 0) != -Errno.ESRCH);
  }

  private Access knock() {
    // Reads one byte at address 0, which fails, but says why.
    NativeBuffer ranges = NativeBuffer.scratch();
    setRange(ranges, 0, transfer.address(), 1);
    setRange(ranges, 1, 0, 1);
    long from = ranges.address() + IOVEC_SIZE;
    long result = Syscall.PROCESS_VM_READV.call(door, ranges.address(), 1, from, 1, 0);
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
    int count = (int) Math.max(0, move(Syscall.PROCESS_VM_READV, ranges, length));
    transfer.bytes().get(0, into, offset, count);
    return count;
  }

  private long move(Syscall direction, int ranges, int length) {
    setRange(local, 0, transfer.address(), length);
    long moved = doorIsOurs() ? moveThroughDoor(direction, ranges) : -1;
    int tried = door;
    return moved < 0 && access() == Access.ALLOWED && door != tried
        ? moveThroughDoor(direction, ranges)
        : moved;
  }

  private long moveThroughDoor(Syscall direction, int ranges) {
    return direction.attempt(door, local.address(), 1, remote.address(), ranges);
  }

  private static void setRange(NativeBuffer iovecs, int index, long address, int length) {
    iovecs.bytes().putLong(index * IOVEC_SIZE, address);
    iovecs.bytes().putLong(index * IOVEC_SIZE + IOVEC_LENGTH, length);
  }
}
