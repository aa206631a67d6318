package dev.jfathom.linux.bpf;

import static dev.jfathom.linux.bpf.Assembler.FRAME;
import static dev.jfathom.linux.bpf.Assembler.R0;
import static dev.jfathom.linux.bpf.Assembler.R1;
import static dev.jfathom.linux.bpf.Assembler.R2;
import static dev.jfathom.linux.bpf.Assembler.R3;
import static dev.jfathom.linux.bpf.Assembler.R6;
import static dev.jfathom.linux.bpf.Assembler.R7;
import static dev.jfathom.linux.bpf.Assembler.R8;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.bpf.Assembler.Helper;
import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Operation;
import dev.jfathom.linux.bpf.Assembler.Test;

/**
 * The program that runs at each sample of a perf event, and copies the thread's stack from sp to
 * its end. It then hands over to the script of the process, if there is one.
 */
final class StackProgram {
  /** As the program's result: perf writes its own record of the sample, or drops the sample. */
  static final int KEEP = 1;

  private static final int DROP = 0;

  /** What is copied of a stack whose end is unknown, such as a coroutine's or a signal's. */
  private static final int FEW_PAGES = 16;

  /**
   * Pages that are copied one by one if the whole copy fails. One word marks the unreadable ones.
   */
  private static final int MANY_PAGES = Long.SIZE;

  /**
   * A longer stack is probed before it is copied: sp may be on another stack, with unmapped memory
   * before the supposed end.
   */
  private static final int LONG_STACK = MANY_PAGES * CopyRecords.PAGE;

  private static final int PROBES = 16;

  /**
   * A CPU copies at most this many bytes of long stacks in a nanosecond, on average. That is a
   * fraction of its speed, so the target keeps most of its time at any interval.
   */
  private static final int BYTES_PER_NANO = 2;

  /** How much of that allowance a CPU can save up. */
  private static final int SAVED_NANOS = 100_000_000;

  private static final int SMALLEST_RECORD = 2 << 10;

  // Variables in the frame. The top word is scratch space.
  private static final int CONTEXT = -16;
  private static final int TIME = -24;
  private static final int PC = -32;
  private static final int FIRST_STACK = -40;
  private static final int STOPS_AT_HOLE = -48;
  private static final int SP = -56;
  private static final int END = -64;

  private final Assembler code = new Assembler();
  private final CopyMaps maps;
  private final CopyRecords records;
  private final TaskFields task;

  private final Label copied = new Label();
  private final Label byPages = new Label();
  private final Label leftOut = new Label();
  private final Label lost = new Label();

  private StackProgram(CopyMaps maps, TaskFields task) {
    this.maps = maps;
    this.task = task;
    records = new CopyRecords(code, maps);
  }

  static BpfObject load(CopyMaps maps, TaskFields task) throws BpfException {
    StackProgram program = new StackProgram(maps, task);
    program.assemble();
    return BpfObject.perfEventProgram(program.code);
  }

  /** Throughout, R7 has sp and R8 the length to copy. */
  private void assemble() {
    code.store(FRAME, CONTEXT, R1);
    code.call(Helper.KTIME_GET_NS);
    code.store(FRAME, TIME, R0);
    records.findRing(lost);
    records.wakeIfAsked();
    readRegisters();
    code.store(FRAME, SP, R7);
    findEnd();
    checkLongStack();
    copyWhole();

    code.place(byPages);
    Label isLong = new Label();
    code.jumpIf(R8, Test.ABOVE, (FEW_PAGES - 1) * CopyRecords.PAGE, isLong);
    copyPages(FEW_PAGES);
    code.place(isLong);
    copyPages(MANY_PAGES);

    // Perf still reports the sample, so that it counts as lost only if it would have been kept.
    code.place(leftOut);
    code.load(R7, FRAME, SP);
    code.set(R8, 0);
    records.ringDoorbell();
    records.reserve(CopyRecords.LEFT_OUT, new int[] {0}, lost);
    describe();
    records.submit();
    code.exit(KEEP);

    code.place(lost);
    code.mapValue(R1, maps.status);
    code.set(R2, 1);
    code.addAtomically(R1, CopyMaps.LOST_AT, R2);
    code.exit(DROP);

    code.place(copied);
    code.load(R1, FRAME, CONTEXT);
    code.map(R2, maps.scripts);
    code.load(R3, FRAME, FIRST_STACK);
    code.apply(Operation.REMAINDER, R3, CopyMaps.SCRIPTS);
    code.call(Helper.TAIL_CALL);
    code.exit(KEEP);
  }

  /** Leaves the task in R6. */
  private void readRegisters() {
    code.call(Helper.GET_CURRENT_TASK_BTF);
    code.move(R6, R0);
    code.move(R1, R0);
    code.call(Helper.TASK_PT_REGS);
    KernelAbi abi = HostAbis.own();
    code.load(R1, R0, abi.savedRegisterAt(abi.architecture().pcRegister()));
    code.store(FRAME, PC, R1);
    code.load(R7, R0, abi.savedRegisterAt(abi.architecture().spRegister()));
    KernelAbi.NarrowMode narrow = abi.narrowMode();
    if (narrow != null) {
      Label isWide = new Label();
      code.load(R1, R0, narrow.flagsAt());
      code.apply(Operation.AND, R1, narrow.flag());
      code.jumpIf(R1, Test.EQUAL, 0, isWide);
      code.load(Integer.BYTES, R7, R0, narrow.spAt());
      code.place(isWide);
    }
  }

  /** Sets R8 to the stack's length. If its end is unknown, jumps to the copy by pages. */
  private void findEnd() {
    Label found = new Label();
    code.storeConstant(Long.BYTES, FRAME, STOPS_AT_HOLE, 0);
    task.readFirstStack(code, R8, R6);
    code.store(FRAME, FIRST_STACK, R8);
    task.findStackLength(code, R8, R6, R7, found);
    code.storeConstant(Long.BYTES, FRAME, STOPS_AT_HOLE, 1);
    code.set(R8, (FEW_PAGES - 1) * CopyRecords.PAGE);
    code.jump(byPages);
    code.place(found);
  }

  /**
   * Jumps to the copy by pages if a long stack would exceed the CPU's allowance, or if single bytes
   * along it cannot be read. A failed copy is not cheap, since the kernel zeroes the whole record.
   */
  private void checkLongStack() {
    Label done = new Label();
    code.jumpIf(R8, Test.AT_MOST, LONG_STACK, done);
    spendAllowance();
    for (int probe = 0; probe < PROBES; probe++) {
      code.move(R3, R8);
      code.apply(Operation.MULTIPLY, R3, probe);
      code.apply(Operation.DIVIDE, R3, PROBES);
      code.combine(Operation.ADD, R3, R7);
      code.address(R1, FRAME, -Long.BYTES);
      code.set(R2, 1);
      code.call(Helper.PROBE_READ_USER);
      code.jumpIf(R0, Test.NOT_EQUAL, 0, byPages);
    }
    code.place(done);
  }

  /**
   * Charges a copy to the CPU's allowance. The CPU's scratch word holds the time up to which the
   * allowance has been spent.
   */
  private void spendAllowance() {
    Label isRecent = new Label();
    code.firstEntry(maps.scratch, byPages);
    code.load(R1, R0, CopyMaps.SPENT_UNTIL_AT);
    code.load(R2, FRAME, TIME);
    code.jumpIfRegisters(R1, Test.ABOVE, R2, byPages);
    code.apply(Operation.SUBTRACT, R2, SAVED_NANOS);
    code.jumpIfRegisters(R1, Test.AT_LEAST, R2, isRecent);
    code.move(R1, R2);
    code.place(isRecent);
    code.move(R2, R8);
    code.apply(Operation.DIVIDE, R2, BYTES_PER_NANO);
    code.combine(Operation.ADD, R1, R2);
    code.store(R0, CopyMaps.SPENT_UNTIL_AT, R1);
  }

  private void copyWhole() {
    Label noRoom = new Label();
    records.checkRoom(noRoom);
    records.reserve(CopyRecords.STACK, recordSizes(), noRoom);
    describe();
    code.move(R3, R7);
    records.fillAndSubmit(byPages);
    code.jump(copied);
    code.place(noRoom);
    records.noteRefusedLength();
  }

  /** 2, 3, 4, 6, 8 and 12 KiB, and so on up to the longest stack. */
  private static int[] recordSizes() {
    IntArrayList sizes = new IntArrayList();
    for (int size = SMALLEST_RECORD; size < StackSnapshot.MAX_STACK; size *= 2) {
      sizes.add(size, size + size / 2);
    }
    sizes.add(StackSnapshot.MAX_STACK);
    return sizes.toArray();
  }

  /**
   * Copies the stack page by page. A page that was never touched, or that is swapped out, cannot be
   * read in an interrupt.
   */
  private void copyPages(int count) {
    Label done = new Label();
    code.combine(Operation.ADD, R8, R7);
    code.store(FRAME, END, R8);
    code.set(R8, (long) count * CopyRecords.PAGE);
    records.checkRoom(leftOut);
    // The record starts with a length of 0, which grows with each page.
    code.set(R8, 0);
    records.reserve(CopyRecords.PAGES, new int[] {count * CopyRecords.PAGE}, leftOut);
    describe();
    code.load(R8, FRAME, END);
    code.apply(Operation.AND, R7, -CopyRecords.PAGE);
    for (int page = 0; page < count; page++) {
      Label next = new Label();
      code.address(R3, R7, page * CopyRecords.PAGE);
      code.jumpIfRegisters(R3, Test.AT_LEAST, R8, done);
      code.address(R1, R6, CopyRecords.BYTES_AT + page * CopyRecords.PAGE);
      code.set(R2, CopyRecords.PAGE);
      code.call(Helper.PROBE_READ_USER);
      code.jumpIf(R0, Test.EQUAL, 0, next);
      code.load(R1, FRAME, STOPS_AT_HOLE);
      code.jumpIf(R1, Test.NOT_EQUAL, 0, done);
      code.load(R1, R6, CopyRecords.UNREADABLE_AT);
      code.set(R2, 1L << page);
      code.combine(Operation.OR, R1, R2);
      code.store(R6, CopyRecords.UNREADABLE_AT, R1);
      code.place(next);
      code.storeConstant(Integer.BYTES, R6, CopyRecords.LENGTH_AT, (page + 1) * CopyRecords.PAGE);
    }
    code.place(done);
    records.submit();
    code.jump(copied);
  }

  private void describe() {
    code.store(R6, CopyRecords.SP_AT, R7);
    code.load(R1, FRAME, PC);
    code.store(R6, CopyRecords.PC_AT, R1);
    code.load(R1, FRAME, TIME);
    code.store(R6, CopyRecords.TIME_AT, R1);
    code.storeConstant(Long.BYTES, R6, CopyRecords.UNREADABLE_AT, 0);
  }
}
