package dev.jfathom.linux.process;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import dev.jfathom.linux.sys.WaitId;
import org.jspecify.annotations.Nullable;

/** The registers of a thread that this thread traces and has stopped. Allocates nothing. */
public final class StoppedRegisters implements KernelAbi.SuspendedThread {
  private static final int PTRACE_PEEKDATA = 2;
  private static final int PTRACE_PEEKUSER = 3;
  private static final int PTRACE_POKEUSER = 6;
  private static final int PTRACE_GETSIGINFO = 0x4202;
  private static final int PTRACE_SETSIGINFO = 0x4203;
  private static final int PTRACE_GETREGSET = 0x4204;
  private static final int PTRACE_SETREGSET = 0x4205;
  private static final int PTRACE_GET_SYSCALL_INFO = 0x420e;
  private static final int NT_PRSTATUS = 1;

  private static final int SIGTRAP = 5;
  private static final int PTRACE_EVENT_SECCOMP = 7;
  private static final int SECCOMP_STOP = PTRACE_EVENT_SECCOMP << 8 | SIGTRAP;

  /** The offset of the arguments in struct ptrace_syscall_info. */
  private static final int ARGUMENTS_AT = 32;

  // The buffer has an iovec, a word for single values, and the general registers.
  private static final int LENGTH_AT = 8;
  private static final int WORD_AT = 16;
  private static final int GENERAL_AT = 24;

  private final int capacity = HostAbis.own().ptraceBytes();
  private final NativeBuffer buffer = NativeBuffer.allocate(GENERAL_AT + capacity);
  private @Nullable KernelAbi abi = HostAbis.own();
  private int wordSize = Long.BYTES;
  private int tid;

  /**
   * Reads a thread's registers, which the other methods then return. False if the thread is gone.
   */
  public boolean read(int tid) {
    this.tid = tid;
    if (!readSet(NT_PRSTATUS, GENERAL_AT, capacity)) {
      return false;
    }
    abi = HostAbis.withPtraceBytes(buffer.bytes().getLong(LENGTH_AT));
    wordSize = abi == null ? wordSize : abi.architecture().wordSize();
    return true;
  }

  /** The registers of an unknown CPU stay unknown. */
  public void copyTo(Registers into) {
    if (abi == null) {
      into.clear();
    } else {
      abi.copyRegisters(this, into);
    }
  }

  /** Null for a CPU that is not known. */
  @Nullable KernelAbi abi() {
    return abi;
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

  /**
   * From Linux 5.3 the kernel tells the arguments at a seccomp stop, which it knows by the code in
   * the stop's siginfo. So that code is replaced for a moment. Giving the thread its call number
   * back, to read the arguments in /proc, would make recent kernels overwrite the first.
   */
  @Override
  public long firstArgument() {
    NativeBuffer infos = NativeBuffer.scratch();
    long real = infos.address();
    long other = real + WaitId.INFO_SIZE;
    infos.bytes().putInt(WaitId.INFO_SIZE, SIGTRAP);
    infos.bytes().putInt(WaitId.INFO_SIZE + WaitId.CODE_AT, SECCOMP_STOP);
    if (Syscall.PTRACE.attempt(PTRACE_GETSIGINFO, tid, 0, real, 0) != 0) {
      return -1;
    }
    Syscall.PTRACE.attempt(PTRACE_SETSIGINFO, tid, 0, other, 0);
    long size = Syscall.PTRACE.attempt(PTRACE_GET_SYSCALL_INFO, tid, WaitId.INFO_SIZE, other, 0);
    Syscall.PTRACE.attempt(PTRACE_SETSIGINFO, tid, 0, real, 0);
    return size > ARGUMENTS_AT ? infos.bytes().getLong(WaitId.INFO_SIZE + ARGUMENTS_AT) : -1;
  }

  /**
   * Writes the first general register and the pc. Only for the CPUs whose kernel has the general
   * registers in DWARF's order.
   */
  @Override
  public boolean setFirstRegisterAndPc(long first, long pc) {
    if (abi == null) {
      return false;
    }
    setWord(GENERAL_AT, first);
    setWord(GENERAL_AT + abi.architecture().pcRegister() * wordSize, pc);
    return moveSet(PTRACE_SETREGSET, NT_PRSTATUS, GENERAL_AT, abi.ptraceBytes());
  }

  void setHostRegister(int index, long value) {
    Syscall.PTRACE.attempt(PTRACE_POKEUSER, tid, (long) index * Long.BYTES, value, 0);
  }

  /** Whether the first bytes of the general registers are also at that place in another buffer. */
  boolean generalRegistersEqual(NativeBuffer other, int at, int length) {
    int same = 0;
    while (same < length
        && other.bytes().getInt(at + same) == buffer.bytes().getInt(GENERAL_AT + same)) {
      same += Integer.BYTES;
    }
    return same >= length;
  }

  private void setWord(int at, long value) {
    if (wordSize == Long.BYTES) {
      buffer.bytes().putLong(at, value);
    } else {
      buffer.bytes().putInt(at, (int) value);
    }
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
    return moveSet(PTRACE_GETREGSET, noteType, at, length);
  }

  private boolean moveSet(int request, int noteType, int at, int length) {
    buffer.bytes().putLong(0, buffer.address() + at).putLong(LENGTH_AT, length);
    return Syscall.PTRACE.attempt(request, tid, noteType, buffer.address(), 0) == 0;
  }
}
