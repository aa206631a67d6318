package dev.jfathom.linux.process;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import org.jspecify.annotations.Nullable;

/** Reads the registers of a thread that this thread traces and has stopped. Allocates nothing. */
public final class StoppedRegisters implements KernelAbi.HeldThread {
  private static final int PTRACE_PEEKDATA = 2;
  private static final int PTRACE_PEEKUSER = 3;
  private static final int PTRACE_GETREGSET = 0x4204;
  private static final int NT_PRSTATUS = 1;

  // The buffer has an iovec, a word for single values, and the general registers.
  private static final int LENGTH_AT = 8;
  private static final int WORD_AT = 16;
  private static final int GENERAL_AT = 24;

  private final int capacity = HostAbis.own().heldBytes();
  private final NativeBuffer buffer = NativeBuffer.allocate(GENERAL_AT + capacity);
  private @Nullable KernelAbi abi = HostAbis.own();
  private int wordSize = Long.BYTES;
  private int tid;

  /** False if the thread is gone. The other methods tell of the last one that was read. */
  public boolean read(int tid) {
    this.tid = tid;
    if (!readSet(NT_PRSTATUS, GENERAL_AT, capacity)) {
      return false;
    }
    abi = HostAbis.withHeldBytes(buffer.bytes().getLong(LENGTH_AT));
    wordSize = abi == null ? wordSize : abi.architecture().wordSize();
    return true;
  }

  /** The registers of an unknown CPU stay unknown. */
  public void copyTo(Registers into) {
    if (abi == null) {
      into.clear();
    } else {
      abi.copyHeld(this, into);
    }
  }

  long threadPointer() {
    return abi == null ? 0 : abi.threadPointer(this);
  }

  boolean inSystemCall() {
    return abi != null && abi.inSystemCall(this);
  }

  @Override
  public long register(int index) {
    return word(GENERAL_AT + index * wordSize);
  }

  @Override
  public long otherRegister(int noteType) {
    return readSet(noteType, WORD_AT, wordSize) ? word(WORD_AT) : 0;
  }

  @Override
  public long hostRegister(int index) {
    return peek(PTRACE_PEEKUSER, (long) index * Long.BYTES);
  }

  @Override
  public long peek(long address) {
    return peek(PTRACE_PEEKDATA, address);
  }

  private long peek(int request, long address) {
    boolean read =
        Syscall.PTRACE.attempt(request, tid, address, buffer.address() + WORD_AT, 0) == 0;
    return read ? buffer.bytes().getLong(WORD_AT) : 0;
  }

  private long word(int at) {
    return wordSize == Long.BYTES
        ? buffer.bytes().getLong(at)
        : Integer.toUnsignedLong(buffer.bytes().getInt(at));
  }

  private boolean readSet(int noteType, int at, int length) {
    buffer.bytes().putLong(0, buffer.address() + at).putLong(LENGTH_AT, length);
    return Syscall.PTRACE.attempt(PTRACE_GETREGSET, tid, noteType, buffer.address(), 0) == 0;
  }
}
