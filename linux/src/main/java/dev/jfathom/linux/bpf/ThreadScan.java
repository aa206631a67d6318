package dev.jfathom.linux.bpf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.nio.ByteBuffer;

/**
 * The clocks and states of all threads of a process, read in one pass through the kernel. No thread
 * is disturbed. Reading again allocates nothing.
 */
public final class ThreadScan implements AutoCloseable {
  /** What {@link #find} returns for a thread that was not there. */
  public static final int ABSENT = -1;

  private static final int FIRST_SIZE = 32 << 10;

  private final BpfObject link;
  private final int registerBytes = ScanProgram.registerBytes();
  private NativeBuffer buffer = NativeBuffer.allocate(FIRST_SIZE);
  private ByteBuffer records = buffer.bytes();

  // The threads in the kernel's order, oldest first, which seldom changes.
  private final IntArrayList tids = new IntArrayList();
  private final IntArrayList starts = new IntArrayList();
  private final IntIntHashMap indexOfTid = new IntIntHashMap();

  ThreadScan(BpfObject link) {
    this.link = link;
  }

  /** False if the kernel has refused, as when there is no descriptor left. */
  public boolean read() {
    int length = readRecords();
    boolean isReordered = false;
    int count = 0;
    starts.elementsCount = 0;
    for (int at = 0; at < length; count++) {
      int tid = records.getInt(at + ScanProgram.TID_AT);
      if (count == tids.size() || tids.get(count) != tid) {
        isReordered = true;
        tids.elementsCount = count;
        tids.add(tid);
      }
      starts.add(at);
      at += ScanProgram.REGISTERS_AT + (isQueued(at) ? registerBytes : 0);
    }
    if (isReordered || count != tids.size()) {
      tids.elementsCount = count;
      indexOfTid.clear();
      for (int i = 0; i < count; i++) {
        indexOfTid.put(tids.get(i), i);
      }
    }
    return length >= 0;
  }

  public int count() {
    return tids.size();
  }

  /** The record of a thread, for the methods below, or {@link #ABSENT}. */
  public int find(int tid) {
    int index = indexOfTid.getOrDefault(tid, ABSENT);
    return index == ABSENT ? ABSENT : starts.get(index);
  }

  public long cpuNanos(int record) {
    return records.getLong(record + ScanProgram.CPU_NANOS_AT);
  }

  public long queuedNanos(int record) {
    return records.getLong(record + ScanProgram.QUEUED_NANOS_AT);
  }

  /** How often the thread had been put on a CPU. */
  public long runs(int record) {
    return records.getLong(record + ScanProgram.RUNS_AT);
  }

  /** The CPU that the thread was on; negative if it was on none. */
  public int cpu(int record) {
    return records.getInt(record + ScanProgram.PLACE_AT);
  }

  /** Whether the thread was waiting for a CPU. */
  public boolean isQueued(int record) {
    return cpu(record) == ScanProgram.QUEUED;
  }

  /**
   * Copies the registers of a queued thread of a 64-bit program. They are valid for as long as
   * {@link #runs} is unchanged.
   */
  public void copyRegisters(int record, Registers into) {
    KernelAbi abi = HostAbis.own();
    into.reset(abi.architecture());
    for (int register = 0; register < abi.architecture().registerCount(); register++) {
      int at = record + ScanProgram.REGISTERS_AT + abi.savedRegisterAt(register);
      into.set(register, records.getLong(at));
    }
  }

  /** The most stack that any runnable thread was using. */
  public long deepestStack() {
    long deepest = 0;
    for (int i = 0; i < starts.size(); i++) {
      deepest = Math.max(deepest, records.getLong(starts.get(i) + ScanProgram.STACK_BYTES_AT));
    }
    return deepest;
  }

  @Override
  public void close() {
    link.close();
  }

  /** Reads all records, and returns their length in bytes, or -1. */
  private int readRecords() {
    int pass = link.openPass();
    int length = 0;
    long count = pass < 0 ? -1 : 1;
    while (count > 0) {
      if (length == records.capacity()) {
        buffer = NativeBuffer.allocate(2 * length);
        records = buffer.bytes().put(0, records, 0, length);
      }
      count =
          Syscall.READ.attempt(pass, buffer.address() + length, records.capacity() - length, 0, 0);
      length += (int) Math.max(0, count);
    }
    if (pass >= 0) {
      Syscall.CLOSE.attempt(pass, 0, 0, 0, 0);
    }
    return count < 0 ? -1 : length;
  }
}
