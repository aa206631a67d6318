package dev.jfathom.hotspot.cache;

import com.carrotsearch.hppc.ObjectArrayList;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.memory.ReadBatch;

/**
 * Checks witnesses in batches. A walk trusts its caches and notes what it used; one read afterwards
 * checks all of that which has not been checked since the target last ran.
 */
public final class Witnesses {
  /** For a blob that is not a method's code. */
  public static final int NO_COMPILE_ID = -1;

  private final MemoryReader memory;
  private final ReuseWatch reuse;
  private final long lifeSign;
  private final ObjectArrayList<Witness> pending = new ObjectArrayList<>();
  private final ReadBatch batch = new ReadBatch();
  private final ObjectArrayList<Witness> created = new ObjectArrayList<>();
  private int round;
  private long sampleNanos;
  private int doubts;

  /** The life sign is any address that is readable for as long as the target exists. */
  public Witnesses(MemoryReader memory, ReuseWatch reuse, long lifeSign) {
    this.memory = memory;
    this.reuse = reuse;
    this.lifeSign = lifeSign;
  }

  /** A witness for something that is about to be read, and so needs no check in this round. */
  public Witness create() {
    Witness witness = new Witness(round);
    created.add(witness);
    return witness;
  }

  /** Says that the witness is for a method, which may be in the place of a freed one. */
  public void dateAsMethod(Witness witness) {
    witness.inPlaceSince = reuse.methodInPlaceSince();
  }

  /** The same for the blob in a block of the code cache, given the values in its header. */
  public void dateAsCode(Witness witness, long block, long name, long size, int compileId) {
    witness.inPlaceSince = reuse.codeInPlaceSince(block, name, size, compileId);
  }

  /** Says when the snapshot that is being walked was taken. */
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
   * @return false if something else may have been in its place when the sample was taken
   */
  public boolean use(Witness witness) {
    if (witness.round != round) {
      recheck(witness);
    }
    boolean wasInPlace = sampleNanos >= witness.inPlaceSince;
    doubts += wasInPlace ? 0 : 1;
    return wasInPlace;
  }

  /** Counts the times that {@link #use} has said no. */
  public int doubts() {
    return doubts;
  }

  /** Notes that more was read on the strength of a cached object, after any check so far. */
  public void recheck(Witness witness) {
    witness.round = round;
    if (!witness.pending) {
      witness.pending = true;
      pending.add(witness);
    }
  }

  /** Checks an object at once, for a caller that is about to cache something made from it. */
  public boolean holdsNow(Witness witness) {
    witness.round = round;
    batch.clear();
    witness.addRanges(batch);
    if (readBatch()) {
      witness.compare(batch, 0);
    }
    if (witness.isStale()) {
      memory.forget();
    }
    return !witness.isStale();
  }

  /** Checks what has been used since the last call; false if any of it has become stale. */
  public boolean confirm() {
    boolean held = confirmCreated();
    held &= confirmPending();
    if (!held) {
      memory.forget();
    }
    return held;
  }

  /** They were dated by the last freeing known, and there may have been one since. */
  private boolean confirmCreated() {
    boolean held = created.isEmpty() || !reuse.poll();
    for (int i = 0; !held && i < created.size(); i++) {
      created.get(i).markStale();
    }
    created.clear();
    return held;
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
    boolean held = true;
    int range = 0;
    for (int i = 0; i < pending.size(); i++) {
      Witness witness = pending.get(i);
      witness.pending = false;
      range = alive ? witness.compare(batch, range) : 0;
      held &= !witness.isStale();
    }
    pending.clear();
    return held;
  }

  /** Whether the target has exited. What is cached is then all there is, and stays in use. */
  public boolean targetIsGone() {
    batch.clear();
    return !readBatch();
  }

  private boolean readBatch() {
    int last = batch.add(lifeSign, 1);
    memory.read(batch);
    return batch.isComplete(last);
  }
}
