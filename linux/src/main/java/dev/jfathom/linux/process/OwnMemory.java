package dev.jfathom.linux.process;

import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;
import static dev.jfathom.linux.sys.OpenFlags.O_NONBLOCK;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/**
 * This process's memory, copied through a pipe. That needs no rights, and a bad address makes the
 * write fail where a load would crash the JVM. Not thread-safe.
 */
public final class OwnMemory implements Memory, AutoCloseable {
  private final NativeBuffer transfer = NativeBuffer.allocate(Syscall.PAGE_SIZE);
  private final int readEnd;
  private final int writeEnd;

  public OwnMemory() {
    if (Syscall.PIPE2.call(transfer.address(), O_NONBLOCK | O_CLOEXEC) < 0) {
      throw new SetupException("too few file descriptors are left for a pipe: raise ulimit -n");
    }
    readEnd = transfer.bytes().getInt(0);
    writeEnd = transfer.bytes().getInt(Integer.BYTES);
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    int done = 0;
    while (done < length) {
      // One page is readable whole or not at all, and always fits an empty pipe.
      int restOfPage = Syscall.PAGE_SIZE - (int) ((address + done) & (Syscall.PAGE_SIZE - 1));
      int count = Math.min(length - done, restOfPage);
      if (Syscall.WRITE.attempt(writeEnd, address + done, count, 0, 0) != count
          || Syscall.READ.attempt(readEnd, transfer.address(), count, 0, 0) != count) {
        break;
      }
      transfer.bytes().get(0, into, offset + done, count);
      done += count;
    }
    return done;
  }

  /** To be called once. */
  @Override
  public void close() {
    Syscall.CLOSE.call(readEnd);
    Syscall.CLOSE.call(writeEnd);
  }
}
