package dev.jfathom.linux.bpf;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/** The maps that the programs of one {@link StackCopier} share with each other and with us. */
final class CopyMaps implements AutoCloseable {
  /** In the status: how many samples were dropped because the ring was completely full. */
  static final int LOST_AT = 0;

  /** In the status: the length of the last copy that found no room. */
  static final int REFUSED_LENGTH_AT = 8;

  /** In the status: 1 if the next sample is to ring the doorbell, which sets it to 0. */
  static final int WAKE_UP_AT = 16;

  /**
   * In the status: the words that scripts keep between samples, indexed by thread id modulo their
   * number.
   */
  static final int REMEMBERED_AT = 24;

  static final int REMEMBERED_WORDS = 4096;

  /**
   * The number of slots for scripts. It is a prime, so that the stack addresses by which scripts
   * are found spread evenly.
   */
  static final int SCRIPTS = 4093;

  /** In each CPU's scratch space: how many words a script can use at a time. */
  static final int SCRATCH_WORDS = 256;

  /** In each CPU's scratch space: a word of the {@link StackProgram}. */
  static final int SPENT_UNTIL_AT = SCRATCH_WORDS * Long.BYTES;

  /** Holds the ring for copies, which is replaced by a larger one when needed. */
  final BpfObject ringSlot;

  /**
   * Gets a record when the ring for copies is filling up. That ring cannot be polled itself, since
   * it counts as readable with a single record in it.
   */
  final BpfRing doorbell;

  final BpfObject status;
  final BpfObject scripts;
  final BpfObject scratch;

  private final NativeBuffer statusMemory;
  private final List<Runnable> closers = new ArrayList<>();

  CopyMaps() throws BpfException {
    try {
      doorbell = new BpfRing(Syscall.PAGE_SIZE);
      closers.add(doorbell::close);
      ringSlot = own(BpfObject.slotFor(doorbell.map));
      status = own(BpfObject.shared(REMEMBERED_AT + REMEMBERED_WORDS * Long.BYTES));
      scripts = own(BpfObject.programs(SCRIPTS));
      scratch = own(BpfObject.perCpu(SPENT_UNTIL_AT + Long.BYTES));
      NativeBuffer memory = status.mapMemory(0, Syscall.PAGE_SIZE, true);
      closers.add(() -> BpfObject.unmap(memory));
      statusMemory = memory;
    } catch (BpfException refusal) {
      close();
      throw refusal;
    }
  }

  long lost() {
    return statusMemory.bytes().getLong(LOST_AT);
  }

  void setWakeUp(boolean isWanted) {
    statusMemory.bytes().putLong(WAKE_UP_AT, isWanted ? 1 : 0);
    VarHandle.fullFence();
  }

  long refusedLength() {
    return statusMemory.bytes().getLong(REFUSED_LENGTH_AT);
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.removeLast().run();
    }
  }

  private BpfObject own(BpfObject object) {
    closers.add(object::close);
    return object;
  }
}
