package dev.jfathom.linux.bpf;

import static dev.jfathom.linux.bpf.Assembler.FRAME;
import static dev.jfathom.linux.bpf.Assembler.R0;
import static dev.jfathom.linux.bpf.Assembler.R1;
import static dev.jfathom.linux.bpf.Assembler.R2;
import static dev.jfathom.linux.bpf.Assembler.R3;
import static dev.jfathom.linux.bpf.Assembler.R6;
import static dev.jfathom.linux.bpf.Assembler.R7;
import static dev.jfathom.linux.bpf.Assembler.R8;
import static dev.jfathom.linux.bpf.Assembler.R9;

import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.bpf.Assembler.Helper;
import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Operation;
import dev.jfathom.linux.bpf.Assembler.Test;
import dev.jfathom.linux.sys.Errno;

/**
 * The program that the kernel runs for each thread of a process, when a {@link ThreadScan} is read.
 * It writes one record for the thread, and then the registers if it is queued for a CPU.
 */
public final class ScanProgram implements AutoCloseable {
  static final int TID_AT = 0;

  /** The CPU that the thread is on, or else one of the two values below. */
  static final int PLACE_AT = 4;

  static final int QUEUED = -1;
  static final int WAITING = -2;

  static final int CPU_NANOS_AT = 8;
  static final int QUEUED_NANOS_AT = 16;
  static final int RUNS_AT = 24;

  /** The bytes of stack that a runnable thread used when it last entered the kernel, or else 0. */
  static final int STACK_BYTES_AT = 32;

  static final int REGISTERS_AT = 40;

  // struct bpf_iter__task
  private static final int META_AT = 0;
  private static final int TASK_AT = 8;

  /** Where the record is built in the frame. The word above it is scratch space. */
  private static final int RECORD = -400;

  private static final int TASK_RUNNING = 0;

  /** The size of struct upid, which has a thread's id in one pid namespace. */
  private static final int NESTED_ID_SIZE = 16;

  private final Assembler code = new Assembler();
  private final TaskFields task;
  private final ScanFields fields;
  private final BpfObject program;

  /** Loads the program. */
  public ScanProgram() throws BpfException {
    task = TaskFields.ofThisKernel();
    fields =
        task.scan.orElseThrow(
            () -> new BpfException("the kernel cannot scan one process", Errno.ENOENT));
    assemble();
    program = BpfObject.iteratorProgram(code, fields.iterator());
  }

  public ThreadScan of(int pid) throws BpfException {
    return new ThreadScan(program.linkToProcess(pid));
  }

  @Override
  public void close() {
    program.close();
  }

  /** The bytes of struct pt_regs that have the general registers. */
  static int registerBytes() {
    KernelAbi abi = HostAbis.own();
    int last = 0;
    for (int register = 0; register < abi.architecture().registerCount(); register++) {
      last = Math.max(last, abi.savedRegisterAt(register));
    }
    return last + Long.BYTES;
  }

  /** Throughout, R6 has the task, R7 the context and R9 the size of the record. */
  private void assemble() {
    Label end = new Label();
    Label write = new Label();
    code.move(R7, R1);
    code.load(R6, R1, TASK_AT);
    code.jumpIf(R6, Test.EQUAL, 0, end);
    findId(end);
    // The count of runs is read before the state. If the thread is then still queued, a later equal
    // count proves that it has not run since.
    copyField(fields.runs(), RUNS_AT);
    copyField(fields.queuedNanos(), QUEUED_NANOS_AT);
    copyField(fields.cpuNanos(), CPU_NANOS_AT);

    code.set(R9, REGISTERS_AT);
    code.storeConstant(Long.BYTES, FRAME, RECORD + STACK_BYTES_AT, 0);
    code.storeConstant(Integer.BYTES, FRAME, RECORD + PLACE_AT, WAITING);
    code.load(Integer.BYTES, R1, R6, fields.state());
    code.jumpIf(R1, Test.NOT_EQUAL, TASK_RUNNING, write);
    describeRunnable(write);

    code.place(write);
    code.load(R1, R7, META_AT);
    code.load(R1, R1, 0);
    code.address(R2, FRAME, RECORD);
    code.move(R3, R9);
    code.call(Helper.SEQ_WRITE);
    code.place(end);
    code.exit(0);
  }

  /** The thread's id in the pid namespace of the reader, which is the current task. */
  private void findId(Label missing) {
    Label found = new Label();
    int ids = fields.ids();
    code.load(Integer.BYTES, R1, R6, fields.tid());
    code.store(Integer.BYTES, FRAME, RECORD + TID_AT, R1);
    code.call(Helper.GET_CURRENT_TASK_BTF);
    code.load(R1, R0, ids);
    code.jumpIf(R1, Test.EQUAL, 0, missing);
    code.load(Integer.BYTES, R8, R1, fields.level());
    code.jumpIf(R8, Test.EQUAL, 0, found);

    code.address(R3, R6, ids);
    readKernel(-Long.BYTES, Long.BYTES);
    code.load(R3, FRAME, -Long.BYTES);
    code.apply(Operation.MULTIPLY, R8, NESTED_ID_SIZE);
    code.combine(Operation.ADD, R3, R8);
    code.apply(Operation.ADD, R3, fields.numbers());
    readKernel(RECORD + TID_AT, Integer.BYTES);
    code.jumpIf(R0, Test.NOT_EQUAL, 0, missing);
    code.place(found);
  }

  private void describeRunnable(Label done) {
    KernelAbi abi = HostAbis.own();
    code.move(R1, R6);
    code.call(Helper.TASK_PT_REGS);
    code.move(R8, R0);
    Label measured = new Label();
    code.load(R3, R8, abi.savedRegisterAt(abi.architecture().spRegister()));
    task.findStackLength(code, R2, R6, R3, measured);
    code.set(R2, 0);
    code.place(measured);
    code.store(FRAME, RECORD + STACK_BYTES_AT, R2);

    code.load(Integer.BYTES, R1, R6, fields.cpu());
    code.store(Integer.BYTES, FRAME, RECORD + PLACE_AT, R1);
    code.load(Byte.BYTES, R1, R6, fields.isOnCpu());
    code.jumpIf(R1, Test.NOT_EQUAL, 0, done);
    // The scheduler clears this time and counts the run a little before it sets on_cpu.
    code.load(R1, R6, fields.queuedSince());
    code.jumpIf(R1, Test.EQUAL, 0, done);

    code.storeConstant(Integer.BYTES, FRAME, RECORD + PLACE_AT, QUEUED);
    code.move(R3, R8);
    readKernel(RECORD + REGISTERS_AT, registerBytes());
    code.set(R9, REGISTERS_AT + registerBytes());
  }

  /** Copies from the address in R3 into the frame. */
  private void readKernel(int to, int length) {
    code.address(R1, FRAME, to);
    code.set(R2, length);
    code.call(Helper.PROBE_READ_KERNEL);
  }

  private void copyField(int offset, int to) {
    code.load(R1, R6, offset);
    code.store(FRAME, RECORD + to, R1);
  }
}
