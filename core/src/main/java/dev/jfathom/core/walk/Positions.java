package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Registers;
import java.util.Arrays;

/**
 * The pc, sp and fp of each frame of a {@link WalkedStack}, by the same index. An inlined frame has
 * those of the physical frame that contains it. Unknown values are 0. Reusable.
 */
public final class Positions {
  private static final int PC = 0;
  private static final int SP = 1;
  private static final int FP = 2;
  private static final int AT_RETURN_ADDRESS = 3;
  private static final int COLUMNS = 4;

  private long[] rows = new long[64 * COLUMNS];

  public long pc(int index) {
    return rows[index * COLUMNS + PC];
  }

  public long sp(int index) {
    return rows[index * COLUMNS + SP];
  }

  public long fp(int index) {
    return rows[index * COLUMNS + FP];
  }

  /** Whether this frame's pc is a return address, as opposed to an interrupted instruction. */
  public boolean atReturnAddress(int index) {
    return rows[index * COLUMNS + AT_RETURN_ADDRESS] != 0;
  }

  void set(int index, Registers frame, boolean atReturnAddress) {
    long pc = frame.pc() & ~frame.architecture().modeBits();
    set(index, pc, frame.sp(), frame.fp(), atReturnAddress);
  }

  void setOffStack(int index, long pc) {
    set(index, pc, 0, 0, true);
  }

  private void set(int index, long pc, long sp, long fp, boolean atReturnAddress) {
    int row = index * COLUMNS;
    if (row == rows.length) {
      rows = Arrays.copyOf(rows, 2 * row);
    }
    rows[row + PC] = pc;
    rows[row + SP] = sp;
    rows[row + FP] = fp;
    rows[row + AT_RETURN_ADDRESS] = atReturnAddress ? 1 : 0;
  }
}
