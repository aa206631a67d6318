package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.KernelRelease;
import dev.jfathom.linux.sys.Errno;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies stacks in the kernel, at the instant of each sample of the perf events that it is attached
 * to. Perf still reports the sample with its registers and kernel frames, but copies no stack.
 *
 * <p>One thread at a time reads it, in batches. One other thread may add and remove scripts.
 */
public final class StackCopier implements AutoCloseable {
  /** The largest ring buffer, which holds three stacks of the largest size. */
  private static final int MAX_RING = 4 * StackSnapshot.MAX_STACK;

  /**
   * The ring is enlarged until it holds this many of the longest copy, since its reader can be
   * late.
   */
  private static final int COPIES_PER_RING = 16;

  private final CopyMaps maps;
  private final TaskFields task;
  private final BpfObject program;
  private final List<BpfRing> rings = new ArrayList<>();
  private final CopyReader reader = new CopyReader();

  /**
   * The limit on this ring's size. The ring counts towards our container's memory, so the limit is
   * derived from that of our heap, which follows the container's.
   */
  private int maxRing =
      Integer.highestOneBit(Math.clamp(Runtime.getRuntime().maxMemory() / 2, 1, MAX_RING));

  /** The process whose script each slot has. */
  private final IntLongHashMap scriptOwners = new IntLongHashMap();

  private long lost;
  private boolean isCrowded;
  private boolean isClosed;

  /**
   * Loads the program.
   *
   * @param ringSize the ring's first size in bytes, a power of two
   */
  public StackCopier(int ringSize) throws BpfException {
    if (!KernelRelease.running().readsUserMemorySafely()) {
      throw new BpfException("this kernel is too old", Errno.EOPNOTSUPP);
    }
    task = TaskFields.ofThisKernel();
    maps = new CopyMaps();
    try {
      addRing(ringSize);
      program = StackProgram.load(maps, task);
    } catch (BpfException refusal) {
      closeMaps();
      throw refusal;
    }
  }

  /** The descriptor to attach to perf events. */
  public int program() {
    return program.descriptor();
  }

  /** A descriptor that is readable when the next batch should not wait. */
  public int doorbell() {
    return maps.doorbell.map.descriptor();
  }

  /** Sets whether the next sample, and only that one, makes the {@link #doorbell} readable. */
  public void setWakeUp(boolean isWanted) {
    maps.setWakeUp(isWanted);
  }

  /**
   * From now on, samples of a process also get what its runtime keeps outside the stack.
   *
   * @param firstStack identifies the process; see {@link dev.jfathom.linux.proc.Stat#firstStack}
   */
  public void addScript(long firstStack, SaveScript script) throws BpfException {
    if (scriptOwners.getOrDefault(slotOf(firstStack), firstStack) != firstStack) {
      throw new BpfException("another process has the slot for its program", Errno.EBUSY);
    }
    try (BpfObject compiled = ScriptCompiler.load(script, firstStack, maps, task)) {
      maps.scripts.put(slotOf(firstStack), compiled);
      scriptOwners.put(slotOf(firstStack), firstStack);
    }
  }

  public void removeScript(long firstStack) {
    if (scriptOwners.get(slotOf(firstStack)) == firstStack) {
      scriptOwners.remove(slotOf(firstStack));
      maps.scripts.remove(slotOf(firstStack));
    }
  }

  /**
   * Call after reading the heads of perf's rings. A copy is written before its sample, so every
   * sample up to there has one.
   */
  public void startBatch() {
    maps.doorbell.records.releaseUpTo(maps.doorbell.records.end());
    for (int i = 0; i < reader.rings.size(); i++) {
      reader.rings.get(i).rebuild(System.nanoTime());
    }
    long lostBefore = lost;
    lost = maps.lost();
    isCrowded = lost > lostBefore || reader.rings.getLast().isHalfFull();
  }

  /**
   * Finds the copy of a CPU's next sample. Call it for every sample, in their order.
   *
   * @param timeNanos as perf has it
   * @param sp 0 if the sample has no user registers
   */
  public boolean find(int cpu, long timeNanos, long sp, long pc) {
    return reader.find(cpu, timeNanos, sp, pc);
  }

  /** Whether the sample that was found last got no copy, because the ring was nearly full. */
  public boolean wasLeftOut() {
    return reader.wasLeftOut();
  }

  /** Gives a snapshot the stack and the saved data that were found last. */
  public void fill(StackSnapshot snapshot) {
    reader.fill(snapshot);
  }

  /** Frees the room of the batch, and replaces the ring if that has turned out too small. */
  public void endBatch() {
    for (int i = 0; i < reader.rings.size(); i++) {
      reader.rings.get(i).release();
    }
    if (reader.rings.size() > 1 && reader.rings.getFirst().isEmpty()) {
      reader.rings.removeFirst();
      rings.removeFirst().close();
    }

    CopyIndex newest = reader.rings.getLast();
    makeRoomFor(Math.max(newest.longestRecord(), maps.refusedLength()));
  }

  /** Replaces the ring if it is too small for stacks of this length. That takes milliseconds. */
  public void makeRoomFor(long length) {
    int size = reader.rings.getLast().ring.size();
    long wanted = COPIES_PER_RING * length;
    if (Math.min(wanted, maxRing) > size) {
      try {
        addRing((int) Math.min(2 * Long.highestOneBit(wanted - 1), maxRing));
      } catch (BpfException _) {
        // The kernel is short of memory. Stacks that do not fit stay marked or counted as lost.
        maxRing = size;
      }
    }
  }

  /** Whether the batch takes so much of the ring that copies may have been left out. */
  public boolean isCrowded() {
    return isCrowded;
  }

  /** The samples that perf has dropped because there was not even room to note them. */
  public long lost() {
    return lost;
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      program.close();
      closeMaps();
    }
  }

  private void addRing(int size) throws BpfException {
    BpfRing ring = new BpfRing(size);
    try {
      maps.ringSlot.put(0, ring.map);
    } catch (BpfException refusal) {
      ring.close();
      throw refusal;
    }
    rings.add(ring);
    reader.rings.add(new CopyIndex(ring.records));
  }

  private void closeMaps() {
    rings.forEach(BpfRing::close);
    reader.rings.clear();
    maps.close();
  }

  private static int slotOf(long firstStack) {
    return (int) (firstStack % CopyMaps.SCRIPTS);
  }
}
