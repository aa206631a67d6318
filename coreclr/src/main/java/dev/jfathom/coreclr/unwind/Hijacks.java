package dev.jfathom.coreclr.unwind;

import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.coreclr.thread.ThreadList;

/**
 * Recovers a return address that the runtime has replaced. To stop a thread for a collection, it
 * makes the running method return to a function of its own. It keeps the address of the stack slot
 * in the Thread, and the slot's old value in the next field (vm/threadsuspend.cpp). Both stay there
 * until the thread's next hijack.
 */
final class Hijacks {
  /** No descriptor has the two fields. They are within this many bytes in every known release. */
  private static final int THREAD_BYTES = 1536;

  private final MemoryReader memory;
  private final ThreadList threads;

  Hijacks(MemoryReader memory, ThreadList threads) {
    this.memory = memory;
    this.threads = threads;
  }

  /** What the slot had before its last hijack; 0 if no thread tells. */
  long originalOf(long slot) {
    int failures = memory.failures();
    threads.refresh();
    long original = 0;
    for (long thread : threads.all()) {
      for (int offset = 0; offset < THREAD_BYTES && original == 0; offset += Long.BYTES) {
        original =
            memory.word(thread + offset) == slot ? memory.word(thread + offset + Long.BYTES) : 0;
      }
    }
    memory.discardFailuresSince(failures);
    return original;
  }

  /** Whether the thread has yet to return through the slot. If not, a later hijack may be meant. */
  boolean isPending(long slot, long replacement) {
    return memory.word(slot) == replacement;
  }
}
