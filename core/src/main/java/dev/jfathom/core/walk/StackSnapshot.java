package dev.jfathom.core.walk;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.memory.Bytes;

/**
 * A thread's user registers and the top of its stack, copied at one moment. The stack is read by
 * target address. Reusable: an engine fills one instance again for each sample.
 */
public final class StackSnapshot {
  /** The most that is copied: room for 65,536 frames of 512 bytes. A deeper walk is marked. */
  public static final int MAX_STACK = 32 << 20;

  /**
   * Fills the parts of a copy that could not be read. A word of these bytes is no valid address.
   */
  public static final byte UNREADABLE = (byte) 0xa5;

  private static final long UNREADABLE_WORD = 0xa5a5a5a5a5a5a5a5L;

  /**
   * The size of a page. Parts that could not be read are whole pages, except at the start of the
   * copy.
   */
  private static final int PAGE = 4096;

  private static final int LONGEST_FRAME = 1 << 20;

  private final Registers registers;
  private final Registers landmark;
  private final SavedData saved = new SavedData();
  private byte[] stack = new byte[0];
  private long stackStart;
  private int stackLength;
  private int highestRead;
  private int pid;
  private int tid;
  private long timeNanos;

  /**
   * Creates a snapshot for any process. The code that fills in the registers also sets their CPU.
   */
  public StackSnapshot() {
    this(Architectures.host());
  }

  public StackSnapshot(Architecture architecture) {
    registers = new Registers(architecture);
    landmark = new Registers(architecture);
  }

  /** Says whose snapshot this is, and when it was taken by the monotonic clock. */
  public void identify(int pid, int tid, long timeNanos) {
    this.pid = pid;
    this.tid = tid;
    this.timeNanos = timeNanos;
  }

  /** Declares the copied range, and returns the array whose first bytes must be filled with it. */
  public byte[] prepareStack(long start, int length) {
    if (stack.length < length) {
      stack = new byte[Math.max(length, 2 * stack.length)];
    }
    stackStart = start;
    stackLength = length;
    return stack;
  }

  /** Returns a deep copy whose stack buffer has no spare capacity. */
  public StackSnapshot copy() {
    StackSnapshot copy = new StackSnapshot(registers.architecture());
    copy.identify(pid, tid, timeNanos);
    copy.registers.copyFrom(registers);
    copy.landmark.copyFrom(landmark);
    copy.saved.restore(saved.bytes(), 0, saved.size());
    System.arraycopy(stack, 0, copy.prepareStack(stackStart, stackLength), 0, stackLength);
    return copy;
  }

  /** The longest stack that {@link #prepareStack} takes without allocating. */
  public int stackCapacity() {
    return stack.length;
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  public long timeNanos() {
    return timeNanos;
  }

  public Registers registers() {
    return registers;
  }

  /**
   * A frame that the runtime has recorded on this stack; its sp is 0 if there is none. See {@link
   * Cursor#landmark}.
   */
  public Registers landmark() {
    return landmark;
  }

  /**
   * What the runtime kept outside the stack; empty unless a {@link SuspendHook} or a {@link
   * SaveScript} has filled it.
   */
  public SavedData saved() {
    return saved;
  }

  public long stackStart() {
    return stackStart;
  }

  public int stackLength() {
    return stackLength;
  }

  /** The array whose first {@link #stackLength()} bytes are the copy. */
  public byte[] stackBytes() {
    return stack;
  }

  /** The first address past the copy. */
  public long stackEnd() {
    return stackStart + stackLength;
  }

  /**
   * Whether the copy ends before an address that can be on the same stack. An address that is
   * further away than any plausible frame size is treated as invalid, and gives false.
   */
  public boolean endsBefore(long address) {
    long beyond = address - stackEnd();
    return beyond > 0 && beyond <= LONGEST_FRAME;
  }

  /** Whether the copy has a whole word at this address. */
  public boolean holds(long address) {
    long offset = address - stackStart;
    return offset >= 0 && offset <= stackLength - registers.wordSize();
  }

  /** Whether any part of the copy above an address is {@link #UNREADABLE}. */
  boolean isUnreadableAbove(long address) {
    long first = (Math.max(address, stackStart) | (PAGE - 1)) + 1 - Long.BYTES - stackStart;
    for (long at = first; at >= 0 && at <= stackLength - Long.BYTES; at += PAGE) {
      if (Bytes.s64(stack, (int) at) == UNREADABLE_WORD) {
        return true;
      }
    }
    return false;
  }

  void startCountingReads() {
    highestRead = 0;
  }

  /** The first address past the words that were read since {@link #startCountingReads}. */
  long readEnd() {
    return stackStart + Math.min(stackLength, highestRead + Long.BYTES);
  }

  /** The word at this address, or 0 if the copy does not hold it. */
  public long word(long address) {
    long offset = address - stackStart;
    int wordSize = registers.wordSize();
    if (offset < 0 || offset > stackLength - wordSize) {
      return 0;
    }
    if (offset > highestRead) {
      highestRead = (int) offset;
    }
    return wordSize == Long.BYTES
        ? Bytes.s64(stack, (int) offset)
        : Integer.toUnsignedLong(Bytes.s32(stack, (int) offset));
  }
}
