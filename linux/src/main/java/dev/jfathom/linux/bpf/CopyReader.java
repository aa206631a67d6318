package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.LongArrayList;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.walk.StackSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the copy that belongs to each of perf's samples, and puts it into a snapshot. */
final class CopyReader {
  /** Whether perf reads its clock before it runs our program, as from Linux 6.3 on, or after. */
  private enum Order {
    UNKNOWN,
    SAMPLE_FIRST,
    COPY_FIRST
  }

  /** The ring buffers, oldest first. There are several only just after the ring was replaced. */
  final List<CopyIndex> rings = new ArrayList<>();

  private Order order = Order.UNKNOWN;

  // The record that the last call of peek has found.
  private @Nullable CopyIndex index;
  private long position;

  // The records of the sample that was found last, its stack first.
  private final List<RingRecords> foundRings = new ArrayList<>();
  private final LongArrayList foundPositions = new LongArrayList();

  private final Memory foundBytes = this::readFound;

  /**
   * Takes the copy of a CPU's next sample, and passes over copies whose samples were lost.
   *
   * @param timeNanos perf's time of the sample
   * @return false if it has none, as on a thread that inherited its event before the program
   */
  boolean find(int cpu, long timeNanos, long sp, long pc) {
    forgetFound();
    for (RingRecords ring; (ring = peek(cpu)) != null; ) {
      boolean isStack = ring.s32(position, CopyRecords.KIND_AT) != CopyRecords.SAVED;
      if (isStack) {
        boolean isLater = ring.s64(position, CopyRecords.TIME_AT) >= timeNanos;
        long gap = Math.abs(ring.s64(position, CopyRecords.TIME_AT) - timeNanos);
        if (order == Order.UNKNOWN
            && gap < CopyIndex.PATIENCE_NANOS
            && isAt(ring, position, sp, pc)) {
          order = isLater ? Order.SAMPLE_FIRST : Order.COPY_FIRST;
        }
        if (isLater && (order != Order.SAMPLE_FIRST || !foundPositions.isEmpty())) {
          break;
        }
        if (isLater && !isAt(ring, position, sp, pc)) {
          return false;
        }
        forgetFound();
        if (isLater || order == Order.COPY_FIRST) {
          noteFound(ring);
        }
      } else if (!foundPositions.isEmpty()) {
        noteFound(ring);
      }
      Objects.requireNonNull(index).take(cpu);
    }
    return !foundPositions.isEmpty() && isAt(foundRings.getFirst(), foundPositions.get(0), sp, pc);
  }

  boolean wasLeftOut() {
    return foundRings.getFirst().s32(foundPositions.get(0), CopyRecords.KIND_AT)
        == CopyRecords.LEFT_OUT;
  }

  /** Fills in the stack and the saved data of the sample that was found last. */
  void fill(StackSnapshot snapshot) {
    RingRecords ring = foundRings.getFirst();
    long record = foundPositions.get(0);
    long sp = ring.s64(record, CopyRecords.SP_AT);
    boolean isPaged = ring.s32(record, CopyRecords.KIND_AT) == CopyRecords.PAGES;
    int skipped = isPaged ? (int) sp & (CopyRecords.PAGE - 1) : 0;
    int length = Math.max(0, ring.s32(record, CopyRecords.LENGTH_AT) - skipped);
    byte[] stack = snapshot.prepareStack(sp, length);
    ring.copy(record, CopyRecords.BYTES_AT + skipped, stack, 0, length);
    for (long pages = ring.s64(record, CopyRecords.UNREADABLE_AT); pages != 0; pages &= pages - 1) {
      int start = Long.numberOfTrailingZeros(pages) * CopyRecords.PAGE - skipped;
      Arrays.fill(stack, Math.max(0, start), start + CopyRecords.PAGE, StackSnapshot.UNREADABLE);
    }

    snapshot.saved().clear();
    for (int i = 1; i < foundPositions.size(); i++) {
      RingRecords saved = foundRings.get(i);
      long at = foundPositions.get(i);
      int tag = saved.s32(at, CopyRecords.TAG_AT);
      if (!snapshot.saved().add(tag, foundBytes, i, saved.s32(at, CopyRecords.LENGTH_AT))) {
        return;
      }
    }
  }

  /** Adapts the found records to {@link Memory}. The address is an index into their list. */
  private int readFound(long number, byte[] into, int offset, int length) {
    RingRecords ring = foundRings.get((int) number);
    ring.copy(foundPositions.get((int) number), CopyRecords.BYTES_AT, into, offset, length);
    return length;
  }

  /** A sample that has no user registers has an sp of 0, and fits any copy. */
  private static boolean isAt(RingRecords ring, long record, long sp, long pc) {
    return sp == 0
        || (ring.s64(record, CopyRecords.SP_AT) == sp && ring.s64(record, CopyRecords.PC_AT) == pc);
  }

  private @Nullable RingRecords peek(int cpu) {
    for (int i = 0; i < rings.size(); i++) {
      index = rings.get(i);
      position = index.peek(cpu);
      if (position != CopyIndex.NONE) {
        return index.ring;
      }
    }
    return null;
  }

  private void noteFound(RingRecords ring) {
    foundRings.add(ring);
    foundPositions.add(position);
  }

  private void forgetFound() {
    foundRings.clear();
    foundPositions.elementsCount = 0;
  }
}
