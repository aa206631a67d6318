package dev.jfathom.linux.bpf;

import dev.jfathom.core.walk.SaveScript;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies stacks in the kernel, at the instant of each sample of the perf events that it is attached
 * to. Perf still reports the sample with its registers and kernel frames, but copies no stack.
 *
 * <p>One thread at a time reads it, in batches. Any thread may add and remove scripts.
 */
public final class StackCopier implements AutoCloseable {
  /** Holds three stacks of the largest size. */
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
  private int maxRing = MAX_RING;
  private long lost;
  private boolean hasLostInBatch;
  private boolean isClosed;

  /**
   * Loads the program.
   *
   * @param ringSize the ring's first size in bytes, a power of two
   */
  public StackCopier(int ringSize) throws BpfException {
    maps = new CopyMaps();
    try {
      task = TaskFields.ofThisKernel();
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

  /**
   * From now on, samples of a process also get what its runtime keeps outside the stack.
   *
   * @param firstStack identifies the process; see {@link dev.jfathom.linux.proc.Stat#firstStack}
   */
  public void addScript(long firstStack, SaveScript script) throws BpfException {
    try (BpfObject compiled = ScriptCompiler.load(script, firstStack, maps, task)) {
      maps.scripts.put(slotOf(firstStack), compiled);
    }
  }

  public void removeScript(long firstStack) {
    maps.scripts.remove(slotOf(firstStack));
  }

  /** Call once perf's rings have been marked, so that each sample in them has its copy here. */
  public void startBatch() {
    maps.doorbell.records.releaseUpTo(maps.doorbell.records.end());
    for (int i = 0; i < reader.rings.size(); i++) {
      reader.rings.get(i).rebuild();
    }
    long lostBefore = lost;
    lost = maps.lost();
    hasLostInBatch = lost > lostBefore;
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

  /** Whether samples found no room during the present batch. */
  public boolean hasLostInBatch() {
    return hasLostInBatch;
  }

  /** The samples that found no room, up to the present batch. */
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
