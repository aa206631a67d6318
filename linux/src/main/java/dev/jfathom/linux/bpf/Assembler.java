package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;

/**
 * Builds a BPF program from 64-bit instructions (RFC 9669). A helper takes its arguments in R1 to
 * R5, returns its result in R0, and keeps only R6 to R9.
 */
final class Assembler {
  static final int R0 = 0;
  static final int R1 = 1;
  static final int R2 = 2;
  static final int R3 = 3;
  static final int R4 = 4;
  static final int R6 = 6;
  static final int R7 = 7;
  static final int R8 = 8;
  static final int R9 = 9;

  /** Points just above the program's 512 bytes of stack. */
  static final int FRAME = 10;

  enum Operation {
    ADD(0x00),
    SUBTRACT(0x10),
    MULTIPLY(0x20),
    DIVIDE(0x30),
    OR(0x40),
    AND(0x50),
    SHIFT_LEFT(0x60),
    SHIFT_RIGHT(0x70),
    REMAINDER(0x90),
    XOR(0xa0),
    MOVE(0xb0);

    private final int code;

    Operation(int code) {
      this.code = code;
    }
  }

  /** Comparisons are unsigned. */
  enum Test {
    EQUAL(0x10),
    ABOVE(0x20),
    AT_LEAST(0x30),
    NOT_EQUAL(0x50),
    BELOW(0xa0),
    AT_MOST(0xb0);

    private final int code;

    Test(int code) {
      this.code = code;
    }
  }

  /** The kernel's functions that a program can call, with their numbers in linux/bpf.h. */
  enum Helper {
    MAP_LOOKUP_ELEM(1),
    KTIME_GET_NS(5),
    GET_SMP_PROCESSOR_ID(8),
    TAIL_CALL(12),
    GET_CURRENT_PID_TGID(14),
    PROBE_READ_USER(112),
    PROBE_READ_KERNEL(113),
    SEQ_WRITE(127),
    RINGBUF_OUTPUT(130),
    RINGBUF_RESERVE(131),
    RINGBUF_SUBMIT(132),
    RINGBUF_DISCARD(133),
    RINGBUF_QUERY(134),
    GET_CURRENT_TASK_BTF(158),
    TASK_PT_REGS(175);

    private final int number;

    Helper(int number) {
      this.number = number;
    }
  }

  /** The target of forward jumps. */
  static final class Label {
    private final IntArrayList jumps = new IntArrayList();
  }

  private static final int LOAD_WIDE = 0x18;
  private static final int LOAD = 0x61;
  private static final int STORE_CONSTANT = 0x62;
  private static final int STORE = 0x63;
  private static final int ATOMIC_WIDE = 0xdb;
  private static final int JUMP = 0x05;
  private static final int CALL = 0x85;
  private static final int EXIT = 0x95;
  private static final int ARITHMETIC = 0x07;
  private static final int FROM_REGISTER = 0x08;

  // What the constant of a wide load means.
  private static final int MAP = 1;
  private static final int MAP_VALUE = 2;

  private static final int OFFSET_SHIFT = 16;

  private final LongArrayList instructions = new LongArrayList();

  void move(int to, int from) {
    combine(Operation.MOVE, to, from);
  }

  void set(int register, long constant) {
    if (constant == (int) constant) {
      apply(Operation.MOVE, register, (int) constant);
    } else {
      loadWide(register, 0, (int) constant, (int) (constant >>> Integer.SIZE));
    }
  }

  /** Sets a register to another plus a constant. */
  void address(int to, int base, int offset) {
    move(to, base);
    apply(Operation.ADD, to, offset);
  }

  void apply(Operation operation, int register, int constant) {
    emit(ARITHMETIC | operation.code, register, 0, 0, constant);
  }

  void combine(Operation operation, int register, int operand) {
    emit(ARITHMETIC | FROM_REGISTER | operation.code, register, operand, 0, 0);
  }

  void load(int to, int base, int offset) {
    load(Long.BYTES, to, base, offset);
  }

  void load(int width, int to, int base, int offset) {
    emit(LOAD | sizeBits(width), to, base, offset, 0);
  }

  void store(int base, int offset, int from) {
    store(Long.BYTES, base, offset, from);
  }

  void store(int width, int base, int offset, int from) {
    emit(STORE | sizeBits(width), base, from, offset, 0);
  }

  void storeConstant(int width, int base, int offset, int constant) {
    emit(STORE_CONSTANT | sizeBits(width), base, 0, offset, constant);
  }

  void addAtomically(int base, int offset, int amount) {
    emit(ATOMIC_WIDE, base, amount, offset, Operation.ADD.code);
  }

  /** Sets a register to a map, for a helper. */
  void map(int register, BpfObject map) {
    loadWide(register, MAP, map.descriptor(), 0);
  }

  /** Sets a register to the address of the value of an array that has a single entry. */
  void mapValue(int register, BpfObject map) {
    loadWide(register, MAP_VALUE, map.descriptor(), 0);
  }

  /** Sets R0 to the first entry of a map, or else jumps. Overwrites the top word of the stack. */
  void firstEntry(BpfObject map, Label missing) {
    storeConstant(Long.BYTES, FRAME, -Long.BYTES, 0);
    map(R1, map);
    address(R2, FRAME, -Long.BYTES);
    call(Helper.MAP_LOOKUP_ELEM);
    jumpIf(R0, Test.EQUAL, 0, missing);
  }

  void call(Helper helper) {
    emit(CALL, 0, 0, 0, helper.number);
  }

  void exit(int result) {
    set(R0, result);
    emit(EXIT, 0, 0, 0, 0);
  }

  void jump(Label target) {
    target.jumps.add(instructions.size());
    emit(JUMP, 0, 0, 0, 0);
  }

  void jumpIf(int register, Test test, int constant, Label target) {
    target.jumps.add(instructions.size());
    emit(JUMP | test.code, register, 0, 0, constant);
  }

  void jumpIfRegisters(int left, Test test, int right, Label target) {
    target.jumps.add(instructions.size());
    emit(JUMP | FROM_REGISTER | test.code, left, right, 0, 0);
  }

  /** Makes the jumps to a label lead to the next instruction. */
  void place(Label label) {
    for (int i = 0; i < label.jumps.size(); i++) {
      int at = label.jumps.get(i);
      instructions.set(at, instructions.get(at) | offsetBits(instructions.size() - at - 1));
    }
  }

  long[] instructions() {
    return instructions.toArray();
  }

  private void loadWide(int register, int meaning, int low, int high) {
    emit(LOAD_WIDE, register, meaning, 0, low);
    emit(0, 0, 0, 0, high);
  }

  private void emit(int opcode, int destination, int source, int offset, int constant) {
    instructions.add(
        opcode
            | (long) destination << 8
            | (long) source << 12
            | offsetBits(offset)
            | (long) constant << Integer.SIZE);
  }

  private static long offsetBits(int offset) {
    if (offset != (short) offset) {
      throw new IllegalArgumentException("an offset of " + offset + " does not fit an instruction");
    }
    return (offset & 0xffffL) << OFFSET_SHIFT;
  }

  private static int sizeBits(int width) {
    return switch (width) {
      case 1 -> 0x10;
      case 2 -> 0x08;
      case 4 -> 0x00;
      case 8 -> 0x18;
      default -> throw new IllegalArgumentException("no integer is " + width + " bytes wide");
    };
  }
}
