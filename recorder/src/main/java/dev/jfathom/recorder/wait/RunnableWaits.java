package dev.jfathom.recorder.wait;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.runtime.RuntimeThreads;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.Arrays;

/**
 * Copies the managed frames of a thread that is runnable inside one of its runtime's waits, without
 * suspending it. The kernel does not tell such a thread's registers, but the runtime has recorded
 * its last managed frame, and the frames from there on do not change until the wait returns.
 */
final class RunnableWaits {
  private final Memory memory;
  private final Runnable copier;
  private final StackSnapshot snapshot;
  private final byte[] block = new byte[16 << 10];

  /** The copier fills in the snapshot. */
  RunnableWaits(Memory memory, Runnable copier, StackSnapshot snapshot) {
    this.memory = memory;
    this.copier = copier;
    this.snapshot = snapshot;
  }

  /** False if the thread has left its wait. The copier must have been prepared for the thread. */
  boolean copy(RuntimeThreads threads, long managedThread, Architecture cpu) {
    long sp = threads.spOfWait(managedThread);
    if (sp == 0) {
      return false;
    }
    snapshot.registers().reset(cpu);
    // The return address into the last managed frame lies just below it.
    snapshot.registers().setSp(sp - cpu.wordSize());
    copier.run();
    return snapshot.landmark().sp() == sp
        && threads.spOfWait(managedThread) == sp
        && stackIsUnchanged();
  }

  /** The thread may have returned during the copy, and begun another wait at the same depth. */
  private boolean stackIsUnchanged() {
    for (int at = 0; at < snapshot.stackLength(); at += block.length) {
      int length = Math.min(block.length, snapshot.stackLength() - at);
      if (memory.read(snapshot.stackStart() + at, block, 0, length) != length
          || !Arrays.equals(block, 0, length, snapshot.stackBytes(), at, at + length)) {
        return false;
      }
    }
    return true;
  }
}
