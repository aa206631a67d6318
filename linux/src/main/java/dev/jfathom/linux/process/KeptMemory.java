package dev.jfathom.linux.process;

import static dev.jfathom.linux.sys.OpenFlags.AT_FDCWD;
import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.sys.Errno;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.Optional;

/**
 * Keeps a process's memory readable after it has exited, without delaying the exit.
 *
 * <p>The kernel frees an address space when its last user has gone, and a read of /proc/PID/mem is
 * a user for as long as it lasts (mem_rw in fs/proc/base.c). So a thread of ours starts a read into
 * a page of ours that is registered with a userfaultfd. Nobody supplies that page, and the read
 * waits until the userfaultfd is closed. That needs CAP_SYS_PTRACE, or vm.unprivileged_userfaultfd;
 * without those, nothing is kept.
 */
final class KeptMemory {
  private static final int CLOSED = -1;
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

  // From linux/userfaultfd.h.
  private static final long UFFD_API = 0xaa;
  private static final long UFFDIO_API = 0xc018aa3fL;
  private static final long UFFDIO_REGISTER = 0xc020aa00L;
  private static final long MODE_MISSING = 1;

  private final int pid;
  private int file = CLOSED;
  private int faults = CLOSED;
  private boolean isReleased;

  /** Returns at once, and does its work on a thread of its own. */
  KeptMemory(int pid) {
    this.pid = pid;
    Thread.ofPlatform().name("jfathom-memory").daemon().start(this::keep);
  }

  /** Returns how many bytes were read; 0 if the memory has not been kept. */
  synchronized int read(long address, long into, int length) {
    return file == CLOSED
        ? 0
        : (int) Math.max(0, Syscall.PREAD64.attempt(file, into, length, address, 0));
  }

  /** Lets the kernel free the memory, if the process has exited. */
  synchronized void release() {
    isReleased = true;
    faults = close(faults);
  }

  private void keep() {
    long page =
        Syscall.MMAP.call(0, Syscall.PAGE_SIZE, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (page < 0) {
      return;
    }
    int opened = open(page);
    Optional<Mapping> code =
        opened == CLOSED
            ? Optional.empty()
            : new ProcessFiles(pid).mappings().stream().filter(Mapping::executable).findFirst();
    long result = -Errno.EFAULT;
    // A signal ends the wait, including one that stops jfathom. The memory is not kept until the
    // read is repeated.
    while (code.isPresent() && result == -Errno.EFAULT) {
      result = Syscall.PREAD64.call(opened, page, 1, code.get().start(), 0, 0);
    }
    synchronized (this) {
      release();
      file = close(file);
    }
    Syscall.MUNMAP.call(page, Syscall.PAGE_SIZE);
  }

  /** Returns the descriptor of the process's memory, or {@link #CLOSED}. */
  private synchronized int open(long page) {
    faults = isReleased ? CLOSED : (int) Math.max(CLOSED, Syscall.USERFAULTFD.call(O_CLOEXEC));
    if (faults != CLOSED
        && control(UFFDIO_API, UFFD_API, 0, 0)
        && control(UFFDIO_REGISTER, page, Syscall.PAGE_SIZE, MODE_MISSING)) {
      NativeBuffer path = NativeBuffer.scratch();
      path.bytes().put(0, ("/proc/" + pid + "/mem").getBytes(US_ASCII));
      file = (int) Syscall.OPENAT.attempt(AT_FDCWD, path.address(), O_CLOEXEC, 0, 0);
    }
    return file;
  }

  private boolean control(long request, long first, long second, long third) {
    NativeBuffer words = NativeBuffer.scratch();
    words.bytes().putLong(0, first).putLong(Long.BYTES, second).putLong(2 * Long.BYTES, third);
    return Syscall.IOCTL.call(faults, request, words.address()) == 0;
  }

  private static int close(int descriptor) {
    if (descriptor != CLOSED) {
      Syscall.CLOSE.call(descriptor);
    }
    return CLOSED;
  }
}
