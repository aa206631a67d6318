package dev.jfathom.linux.perf;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;

/**
 * Finds how much of perf's copy is the thread's stack. Perf copies until it meets unreadable
 * memory, so it also takes whatever is mapped right above the stack.
 *
 * <p>The C library keeps a thread's descriptor just above its stack. The head of the thread's list
 * of robust mutexes is in that descriptor, and the kernel tells its address.
 */
final class StackEnds {
  /** A shorter copy is taken whole, which costs less than a system call. */
  private static final int SHORT_COPY = 8 << 10;

  private final IntLongHashMap listHeads = new IntLongHashMap();

  /** How many of the bytes that perf has copied from sp can belong to the stack. */
  int lengthOf(int tid, long sp, int copied) {
    long below = copied <= SHORT_COPY ? 0 : listHead(tid) - sp;
    return below > 0 && below < copied ? (int) below : copied;
  }

  /** Call before each batch, since a thread's id can be reused. */
  void forget() {
    if (!listHeads.isEmpty()) {
      listHeads.clear();
    }
  }

  /** 0 if the thread has no list, has exited, or may not be read. */
  private long listHead(int tid) {
    if (!listHeads.containsKey(tid)) {
      NativeBuffer answer = NativeBuffer.scratch();
      Syscall.GET_ROBUST_LIST.attempt(tid, answer.address(), answer.address() + Long.BYTES, 0, 0);
      listHeads.put(tid, answer.bytes().getLong(0));
    }
    return listHeads.get(tid);
  }
}
