package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.ObjectArrayList;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;

/**
 * Checks {@link CacheGuard}s in batches. A walk uses its caches without checking them, and records
 * which entries it used. Afterwards, one batched read checks those that have not been checked since
 * the target last ran.
 */
public final class CacheValidator {
  /** Passed as the compile id of a blob that is not a method's code. */
  public static final int NO_COMPILE_ID = -1;

  private final MemoryReader memory;
  private final ReuseWatch reuse;
  private final long livenessAddress;
  private final ObjectArrayList<CacheGuard> pending = new ObjectArrayList<>();
  private final ReadBatch batch = new ReadBatch();
  private final ObjectArrayList<CacheGuard> created = new ObjectArrayList<>();
  private int round;
  private long sampleNanos;
  private int rejections;

  /** {@code livenessAddress} is any address that is readable for as long as the target exists. */
  public CacheValidator(MemoryReader memory, ReuseWatch reuse, long livenessAddress) {
    this.memory = memory;
    this.reuse = reuse;
    this.livenessAddress = livenessAddress;
  }

  /**
   * Creates a guard for something that is about to be read, and so needs no check in this round.
   */
  public CacheGuard create() {
    CacheGuard guard = new CacheGuard(round);
    created.add(guard);
    return guard;
  }

  /**
   * Sets the time from which a method is valid, since it may have reused a freed method's address.
   */
  public void stampMethod(CacheGuard guard) {
    guard.inPlaceSince = reuse.methodInPlaceSince();
  }

  /** Sets the time from which a blob is valid, given the values in its header. */
  public void stampCode(CacheGuard guard, long block, long name, long size, int compileId) {
    guard.inPlaceSince = reuse.codeInPlaceSince(block, name, size, compileId);
  }

  /** Sets the time of the snapshot that is being walked. */
  public void walking(long sampleNanos) {
    this.sampleNanos = sampleNanos;
  }

  public void targetAdvanced() {
    round++;
    memory.forget();
  }

  /**
   * Notes that the current walk relies on a cached object.
   *
   * @return false if another object may have been at its address when the sample was taken
   */
  public boolean use(CacheGuard guard) {
    if (guard.round != round) {
      recheck(guard);
    }
    boolean wasInPlace = sampleNanos >= guard.inPlaceSince;
    rejections += wasInPlace ? 0 : 1;
    return wasInPlace;
  }

  /** Counts the times that {@link #use} has returned false. */
  public int rejections() {
    return rejections;
  }

  /** Schedules another check, because more data was read through this cached object. */
  public void recheck(CacheGuard guard) {
    guard.round = round;
    if (!guard.pending) {
      guard.pending = true;
      pending.add(guard);
    }
  }

  /**
   * Checks an object immediately, for a caller that is about to cache something derived from it.
   */
  public boolean isValidNow(CacheGuard guard) {
    guard.round = round;
    batch.clear();
    guard.addRanges(batch);
    if (readBatch()) {
      guard.compare(batch, 0);
    }
    if (guard.isStale()) {
      memory.forget();
    }
    return !guard.isStale();
  }

  /** Checks what has been used since the last call; false if any of it has become stale. */
  public boolean confirm() {
    boolean valid = confirmCreated();
    valid &= confirmPending();
    if (!valid) {
      memory.forget();
    }
    return valid;
  }

  /**
   * Checks the guards that were just created. Their times date from the last known freeing of code
   * or methods, so they are stale if another freeing has followed.
   */
  private boolean confirmCreated() {
    boolean valid = created.isEmpty() || !reuse.poll();
    for (int i = 0; !valid && i < created.size(); i++) {
      created.get(i).markStale();
    }
    created.clear();
    return valid;
  }

  private boolean confirmPending() {
    if (pending.isEmpty()) {
      return true;
    }
    batch.clear();
    for (int i = 0; i < pending.size(); i++) {
      pending.get(i).addRanges(batch);
    }
    boolean alive = readBatch();
    boolean valid = true;
    int range = 0;
    for (int i = 0; i < pending.size(); i++) {
      CacheGuard guard = pending.get(i);
      guard.pending = false;
      range = alive ? guard.compare(batch, range) : 0;
      valid &= !guard.isStale();
    }
    pending.clear();
    return valid;
  }

  /** Whether the target has exited. The caches are then the only source, and stay in use. */
  public boolean targetIsGone() {
    batch.clear();
    return !readBatch();
  }

  private boolean readBatch() {
    int last = batch.add(livenessAddress, 1);
    memory.read(batch);
    return batch.isComplete(last);
  }
}
