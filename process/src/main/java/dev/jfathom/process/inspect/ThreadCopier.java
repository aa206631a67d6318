package dev.jfathom.process.inspect;

import static dev.jfathom.core.walk.StackSnapshot.MAX_STACK;

import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.hotspot.VmThreads;
import org.jspecify.annotations.Nullable;

/** Fills in a snapshot whose registers are known, while its thread keeps still. Reusable. */
public final class ThreadCopier implements Runnable {
  /** A stack whose end is not known is copied up to unreadable memory, in growing steps. */
  private static final int FIRST_STEP = 64 << 10;

  private static final int MAX_UNKNOWN_STACK = 4 << 20;

  private static final int PAGE_SIZE = 4 << 10;
  private static final int MAX_GUARD = 64 << 10;

  /** Room that is made beforehand, since a held thread would wait for it. */
  private static final int USUAL_STACK = 1 << 20;

  private final Memory memory;
  private final StackSnapshot snapshot;
  private @Nullable VmThreads vm;
  private long javaThread;

  public ThreadCopier(Memory memory, StackSnapshot snapshot) {
    this.memory = memory;
    this.snapshot = snapshot;
    snapshot.prepareStack(0, USUAL_STACK);
    snapshot.saved().reserve(FIRST_STEP);
  }

  /** Says which thread comes next. The JavaThread is 0 for any other kind. */
  public void prepare(@Nullable VmThreads vm, long javaThread) {
    this.vm = javaThread == 0 ? null : vm;
    this.javaThread = javaThread;
  }

  @Override
  public void run() {
    snapshot.identify(snapshot.pid(), snapshot.tid(), System.nanoTime());
    snapshot.saved().clear();
    snapshot.landmark().clear();
    if (vm != null) {
      vm.fillInCall(javaThread, snapshot.registers());
    }
    long sp = snapshot.registers().sp();
    long end = vm == null ? 0 : vm.stackEnd(javaThread, sp);
    if (end != 0) {
      // After an overflow, sp points into guard pages, which cannot be read.
      long start = sp;
      do {
        copyStack(start, (int) Math.min(end - start, MAX_STACK));
        start = (start & -PAGE_SIZE) + PAGE_SIZE;
      } while (snapshot.stackLength() == 0 && start < Math.min(end, sp + MAX_GUARD));
    } else {
      int step = FIRST_STEP;
      while (copyStack(sp, step) && step < MAX_UNKNOWN_STACK) {
        step *= 4;
      }
    }
    if (vm != null) {
      vm.complete(javaThread, snapshot);
    }
  }

  private boolean copyStack(long sp, int length) {
    int copied = memory.read(sp, snapshot.prepareStack(sp, length), 0, length);
    snapshot.prepareStack(sp, copied);
    return copied == length;
  }
}
