package dev.jfathom.linux.proc;

import static dev.jfathom.linux.sys.OpenFlags.AT_FDCWD;
import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.Arrays;

/**
 * Reads a thread's clocks and state again and again, without disturbing it. Its files stay open
 * between readings, which then allocate nothing. Not thread-safe.
 */
public final class TaskReader implements AutoCloseable {
  public static final long NO_SYSTEM_CALL = -1;

  private static final int CALL_ARGUMENTS = 6;
  private static final int FOURTH_ARGUMENT_AT = 4;
  private static final int CLOSED = -1;

  /** How many bytes are read, which is enough for a stat file up to the system time. */
  private static final int READ_SIZE = 256;

  private static final int FIELDS_FROM_STATE_TO_STIME = 12;

  private final int pid;
  private final int tid;
  private final WaitHistory waits;
  private int clocksFile = CLOSED;
  private int statFile = CLOSED;
  private int callFile = CLOSED;
  private boolean saidRunning;
  private long runs;
  private long runsAtLastWait = -1;
  private long systemCall;
  private long sp;
  private long pc;
  private long cpuNanos;
  private long queuedNanos;
  private long systemNanos;
  private byte[] nameBytes = new byte[0];
  private String name = "";

  public TaskReader(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    waits = new WaitHistory(pid, tid);
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  /** What the readings so far have shown of the calls in which the thread waits. */
  public WaitHistory waits() {
    return waits;
  }

  /** False for a kernel that was built without CONFIG_SCHED_INFO. */
  public static boolean isSupported() {
    return !KernelFiles.text("/proc/self/schedstat").isEmpty();
  }

  /** False if the thread has gone. A running thread's clocks lag by up to a scheduler tick. */
  public boolean readClocks() {
    clocksFile = clocksFile == CLOSED ? open("schedstat") : clocksFile;
    NativeBuffer text = NativeBuffer.scratch();
    if (read(clocksFile, text) <= 0) {
      return false;
    }
    cpuNanos = number(text, 0);
    queuedNanos = number(text, skipFields(text, 0, 1));
    runs = number(text, skipFields(text, 0, 2));
    return true;
  }

  /** Takes the clocks from another reader, in place of {@link #readClocks}. */
  public void setClocks(long cpuNanos, long queuedNanos, long runs) {
    this.cpuNanos = cpuNanos;
    this.queuedNanos = queuedNanos;
    this.runs = runs;
  }

  /** Whether the thread is on a CPU or queued for one. Also reads its name and system time. */
  public boolean readRunnable() {
    statFile = statFile == CLOSED ? open("stat") : statFile;
    NativeBuffer text = NativeBuffer.scratch();
    int nameEnd = read(statFile, text) - 1;
    while (nameEnd > 0 && text.bytes().get(nameEnd) != ')') {
      nameEnd--;
    }
    if (nameEnd <= 0) {
      return false;
    }
    noteName(text, skipFields(text, 0, 1) + "(".length(), nameEnd);
    int state = skipFields(text, nameEnd, 1);
    systemNanos =
        number(text, skipFields(text, state, FIELDS_FROM_STATE_TO_STIME)) * Stat.TICK_NANOS;
    if (text.bytes().get(state) == 'S' && runs != runsAtLastWait) {
      runsAtLastWait = runs;
      waits.readWait();
    }
    return text.bytes().get(state) == 'R';
  }

  /**
   * Whether the thread is off the CPU and not queued for one; false too if it has gone. Also reads
   * its system call, sp and pc, which needs the right to trace it.
   */
  public boolean readWaiting() {
    callFile = callFile == CLOSED ? open("syscall") : callFile;
    NativeBuffer text = NativeBuffer.scratch();
    // "running", or "-1 sp pc" outside a system call, or "number arguments... sp pc".
    boolean isThere = read(callFile, text) > 0;
    saidRunning = isThere && text.bytes().get(0) == 'r';
    if (!isThere || saidRunning) {
      return false;
    }
    systemCall = text.bytes().get(0) == '-' ? NO_SYSTEM_CALL : number(text, 0);
    int spAt = skipFields(text, 0, systemCall == NO_SYSTEM_CALL ? 1 : 1 + CALL_ARGUMENTS);
    sp = address(text, spAt);
    pc = address(text, skipFields(text, spAt, 1));
    if (systemCall != NO_SYSTEM_CALL) {
      waits.waitsIn(systemCall, address(text, skipFields(text, 0, FOURTH_ARGUMENT_AT)), sp);
    }
    // An exiting thread has no registers left.
    return sp != 0;
  }

  /** After {@link #readWaiting} returned false: true if the thread runs, false if it is exiting. */
  public boolean isRunning() {
    return saidRunning;
  }

  /** The number of the call in which the thread waits, or {@link #NO_SYSTEM_CALL}. */
  public long systemCall() {
    return systemCall;
  }

  public long sp() {
    return sp;
  }

  public long pc() {
    return pc;
  }

  /** How often the thread has been put on a CPU; always 0 where the kernel does not count. */
  public long runs() {
    return runs;
  }

  public long cpuNanos() {
    return cpuNanos;
  }

  /** The time that the thread has waited for a CPU. */
  public long queuedNanos() {
    return queuedNanos;
  }

  /** The part of its CPU time that was spent in the kernel, in steps of 10 ms. */
  public long systemNanos() {
    return systemNanos;
  }

  public String name() {
    return name;
  }

  /** Closes the files. A later reading opens them again. */
  @Override
  public void close() {
    clocksFile = close(clocksFile);
    statFile = close(statFile);
    callFile = close(callFile);
  }

  private static int close(int file) {
    if (file != CLOSED) {
      Syscall.CLOSE.attempt(file, 0, 0, 0, 0);
    }
    return CLOSED;
  }

  private int open(String file) {
    NativeBuffer path = NativeBuffer.scratch();
    path.bytes().put(0, ("/proc/" + pid + "/task/" + tid + "/" + file).getBytes(US_ASCII));
    return (int) Syscall.OPENAT.attempt(AT_FDCWD, path.address(), O_CLOEXEC, 0, 0);
  }

  /** Stops short of the last byte of a zeroed buffer, so that a zero ends the text. */
  private static int read(int file, NativeBuffer text) {
    return (int) Syscall.PREAD64.attempt(file, text.address(), READ_SIZE - 1, 0, 0);
  }

  private void noteName(NativeBuffer text, int start, int end) {
    boolean same = end - start == nameBytes.length;
    for (int i = 0; same && i < nameBytes.length; i++) {
      same = nameBytes[i] == text.bytes().get(start + i);
    }
    if (!same) {
      nameBytes = Arrays.copyOf(nameBytes, end - start);
      text.bytes().get(start, nameBytes);
      name = new String(nameBytes, UTF_8);
    }
  }

  private static int skipFields(NativeBuffer text, int from, int count) {
    int at = from;
    for (int left = count; left > 0 && text.bytes().get(at) != 0; at++) {
      left -= text.bytes().get(at) == ' ' ? 1 : 0;
    }
    return at;
  }

  private static long number(NativeBuffer text, int from) {
    long value = 0;
    for (int at = from; text.bytes().get(at) >= '0'; at++) {
      value = 10 * value + text.bytes().get(at) - '0';
    }
    return value;
  }

  private static long address(NativeBuffer text, int from) {
    long value = 0;
    for (int at = from + "0x".length(); text.bytes().get(at) >= '0'; at++) {
      value = (value << 4) | Character.digit(text.bytes().get(at), 16);
    }
    return value;
  }
}
