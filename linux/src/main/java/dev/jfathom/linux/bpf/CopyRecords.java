package dev.jfathom.linux.bpf;

import static dev.jfathom.linux.bpf.Assembler.FRAME;
import static dev.jfathom.linux.bpf.Assembler.R0;
import static dev.jfathom.linux.bpf.Assembler.R1;
import static dev.jfathom.linux.bpf.Assembler.R2;
import static dev.jfathom.linux.bpf.Assembler.R3;
import static dev.jfathom.linux.bpf.Assembler.R4;
import static dev.jfathom.linux.bpf.Assembler.R6;
import static dev.jfathom.linux.bpf.Assembler.R8;
import static dev.jfathom.linux.bpf.Assembler.R9;

import dev.jfathom.linux.bpf.Assembler.Helper;
import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Operation;
import dev.jfathom.linux.bpf.Assembler.Test;

/**
 * The records in the ring for copies, and the code that writes them. A sample is one record of its
 * stack, and then any number of saved ones from the same CPU. The code has the ring in R9, the
 * record in R6 and the length of its bytes in R8.
 */
final class CopyRecords {
  /** The stack, from sp to its end. */
  static final int STACK = 0;

  /** The stack's pages, from the one that has sp. Some may be unreadable. */
  static final int PAGES = 1;

  /** A record of {@link dev.jfathom.core.walk.SavedData}. */
  static final int SAVED = 2;

  /** Stands for a stack for which there was no room. It has no bytes. */
  static final int LEFT_OUT = 3;

  static final int KIND_AT = 0;
  static final int CPU_AT = 4;
  static final int LENGTH_AT = 8;

  /** The offset of the tag, which only saved records have. */
  static final int TAG_AT = 12;

  // Offsets of the fields that only records of stacks have.
  static final int TIME_AT = 16;
  static final int SP_AT = 24;
  static final int PC_AT = 32;

  /** A bit for each page that could not be read. */
  static final int UNREADABLE_AT = 40;

  static final int BYTES_AT = 48;

  /**
   * The size of the pieces in which a stack is copied. It divides every page size, so a piece is
   * readable either whole or not at all.
   */
  static final int PAGE = 4096;

  /** The reader is woken when the ring is a third full. */
  private static final int FULLNESS_DIVISOR = 3;

  /** A sixteenth of the ring is kept for the records of stacks that are left out. */
  private static final int RESERVE_SHIFT = 4;

  private static final int NO_WAKEUP = 1;
  private static final int QUERY_UNREAD = 0;
  private static final int QUERY_SIZE = 1;

  private final Assembler code;
  private final CopyMaps maps;

  CopyRecords(Assembler code, CopyMaps maps) {
    this.code = code;
    this.maps = maps;
  }

  /** Sets R9 to the ring, or else jumps. */
  void findRing(Label missing) {
    code.firstEntry(maps.ringSlot, missing);
    code.move(R9, R0);
  }

  /**
   * Reserves a record in the smallest of the sizes that fits, or else jumps. The verifier accepts
   * only constant sizes. The spare bytes cost room in the ring, but no time.
   */
  void reserve(int kind, int[] sizes, Label noRoom) {
    Label chosen = new Label();
    for (int size : sizes) {
      code.set(R2, BYTES_AT + size);
      code.jumpIf(R8, Test.AT_MOST, size, chosen);
    }
    code.jump(noRoom);
    code.place(chosen);
    code.move(R1, R9);
    code.set(R3, 0);
    code.call(Helper.RINGBUF_RESERVE);
    code.jumpIf(R0, Test.EQUAL, 0, noRoom);
    code.move(R6, R0);
    code.storeConstant(Integer.BYTES, R6, KIND_AT, kind);
    code.store(Integer.BYTES, R6, LENGTH_AT, R8);
    code.call(Helper.GET_SMP_PROCESSOR_ID);
    code.store(Integer.BYTES, R6, CPU_AT, R0);
  }

  /** Copies from the address in R3 and submits the record. If that fails it discards, and jumps. */
  void fillAndSubmit(Label unreadable) {
    Label filled = new Label();
    code.address(R1, R6, BYTES_AT);
    code.move(R2, R8);
    code.call(Helper.PROBE_READ_USER);
    code.jumpIf(R0, Test.EQUAL, 0, filled);
    finish(Helper.RINGBUF_DISCARD);
    code.jump(unreadable);
    code.place(filled);
    submit();
  }

  void submit() {
    finish(Helper.RINGBUF_SUBMIT);
  }

  /** Tells us the length that found no room, so that we can enlarge the ring. */
  void noteRefusedLength() {
    code.mapValue(R1, maps.status);
    code.store(R1, CopyMaps.REFUSED_LENGTH_AT, R8);
    ringDoorbell();
  }

  /**
   * Wakes the reader if the ring is filling up, and jumps if R8 more bytes would reach into its
   * reserve. Overwrites R6.
   */
  void checkRoom(Label noRoom) {
    Label roomy = new Label();
    query(QUERY_SIZE);
    code.move(R6, R0);
    query(QUERY_UNREAD);
    code.combine(Operation.ADD, R0, R8);
    code.move(R1, R0);
    code.apply(Operation.MULTIPLY, R1, FULLNESS_DIVISOR);
    code.jumpIfRegisters(R1, Test.BELOW, R6, roomy);
    code.move(R1, R6);
    code.apply(Operation.SHIFT_RIGHT, R1, RESERVE_SHIFT);
    code.combine(Operation.SUBTRACT, R6, R1);
    code.jumpIfRegisters(R0, Test.ABOVE, R6, noRoom);
    ringDoorbell();
    code.place(roomy);
  }

  /** Wakes the reader if it has asked for that. */
  void wakeIfAsked() {
    Label done = new Label();
    code.mapValue(R1, maps.status);
    code.load(R2, R1, CopyMaps.WAKE_UP_AT);
    code.jumpIf(R2, Test.EQUAL, 0, done);
    code.storeConstant(Long.BYTES, R1, CopyMaps.WAKE_UP_AT, 0);
    ringDoorbell();
    code.place(done);
  }

  /**
   * Writes to the doorbell ring to wake the reader. The kernel wakes us only for the first record
   * that we have not read.
   */
  void ringDoorbell() {
    code.map(R1, maps.doorbell.map);
    code.address(R2, FRAME, -Long.BYTES);
    code.set(R3, Long.BYTES);
    code.set(R4, 0);
    code.call(Helper.RINGBUF_OUTPUT);
  }

  private void query(int what) {
    code.move(R1, R9);
    code.set(R2, what);
    code.call(Helper.RINGBUF_QUERY);
  }

  private void finish(Helper how) {
    code.move(R1, R6);
    code.set(R2, NO_WAKEUP);
    code.call(how);
  }
}
