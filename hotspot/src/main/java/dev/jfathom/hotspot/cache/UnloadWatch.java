package dev.jfathom.hotspot.cache;

import dev.jfathom.core.memory.Bytes;
import dev.jfathom.core.memory.Memory;
import java.util.function.LongSupplier;

/**
 * Follows the VM's count of unloaded classes. A method that is first read after an unloading may
 * have taken the place of the one that an earlier sample points to, and nothing in it tells.
 */
public final class UnloadWatch {
  /** Two unloadings within this time are taken for a habit of the program. */
  private static final long HABIT_NANOS = 3_000_000_000L;

  private static final long NEVER = Long.MIN_VALUE / 2;

  private final Memory memory;
  private final long counterAddress;
  private final LongSupplier clock;
  private final byte[] value = new byte[Long.BYTES];
  private long count;
  private long lastNanos = NEVER;
  private long beforeLastNanos = NEVER;

  /**
   * Takes the present count as settled.
   *
   * @param memory no cache
   * @param counterAddress 0 if the VM keeps no count; nothing is noticed then
   * @param clock the one by which snapshots are timed
   */
  public UnloadWatch(Memory memory, long counterAddress, LongSupplier clock) {
    this.memory = memory;
    this.counterAddress = counterAddress;
    this.clock = clock;
    count = readCount();
  }

  /**
   * Returns whether classes were unloaded since the last call. Samples that were taken since then
   * are in doubt, so the more often it is called, the fewer are.
   */
  public boolean poll() {
    long before = count;
    count = readCount();
    if (count != before) {
      beforeLastNanos = lastNanos;
      lastNanos = clock.getAsLong();
    }
    return count != before;
  }

  /** Whether classes are unloaded so often that samples should be walked without delay. */
  public boolean isFrequent() {
    return clock.getAsLong() - beforeLastNanos < HABIT_NANOS;
  }

  /** What was read before the last poll was at the same address in samples from this time on. */
  long settledSince() {
    return lastNanos;
  }

  private long readCount() {
    boolean read =
        counterAddress != 0 && memory.read(counterAddress, value, 0, Long.BYTES) == Long.BYTES;
    return read ? Bytes.s64(value, 0) : count;
  }
}
