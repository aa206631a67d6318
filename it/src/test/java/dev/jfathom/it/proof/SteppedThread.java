package dev.jfathom.it.proof;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.process.ProcessMemory;
import dev.jfathom.linux.process.StoppedRegisters;
import dev.jfathom.linux.sys.CFunction;
import dev.jfathom.linux.sys.NativeBuffer;
import java.util.concurrent.locks.LockSupport;

/**
 * A thread that runs one instruction at a time. The kernel takes every request from one platform
 * thread only. It must not be its process's first thread, whose stops the JDK's reaper would steal.
 */
public final class SteppedThread implements AutoCloseable {
  private static final CFunction PTRACE = new CFunction("ptrace");
  private static final CFunction WAITPID = new CFunction("waitpid");
  private static final CFunction GET_CPU = new CFunction("sched_getcpu");
  private static final CFunction GET_AFFINITY = new CFunction("sched_getaffinity");
  private static final CFunction SET_AFFINITY = new CFunction("sched_setaffinity");

  private static final int CALLING_THREAD = 0;
  private static final int CPU_SET_BYTES = 128;
  private static final int CONTINUE = 7;
  private static final int SINGLESTEP = 9;
  private static final int DETACH = 17;
  private static final int SEIZE = 0x4206;
  private static final int INTERRUPT = 0x4207;
  private static final int WAIT_FOR_THREADS = 0x40000000;
  private static final int STOPPED = 0x7f;
  private static final int SIGTRAP = 5;

  /** As much as a sample from the kernel holds. */
  private static final int STACK_BYTES = 64 * 1024;

  private final int pid;
  private final int tid;
  private final ProcessMemory memory;
  private final StackSnapshot snapshot = new StackSnapshot();
  private final StoppedRegisters registers = new StoppedRegisters();

  private final NativeBuffer ownCpus = NativeBuffer.allocate(CPU_SET_BYTES);

  private long stackEnd;

  /** HotSpot takes SIGSEGV in normal work, so what the thread stopped for is passed on. */
  private int pendingSignal;

  public SteppedThread(int pid, int tid) {
    this.pid = pid;
    this.tid = tid;
    memory = new ProcessMemory(pid);
    request(SEIZE, 0);
    request(INTERRUPT, 0);
    awaitStop();
    shareOneCpu();
  }

  /** Runs an instruction. The result is valid until the next step. */
  public StackSnapshot step() {
    request(SINGLESTEP, pendingSignal);
    awaitStop();
    if (!registers.read(tid)) {
      throw new AssertionError("the registers of thread " + tid + " are unreadable");
    }
    registers.copyTo(snapshot.registers());
    long sp = snapshot.registers().sp();
    int length = (int) Math.min(STACK_BYTES, stackEnd(sp) - sp);
    if (memory.read(sp, snapshot.prepareStack(sp, length), 0, length) != length) {
      throw new AssertionError("the stack of thread " + tid + " is unreadable");
    }
    snapshot.identify(pid, tid, System.nanoTime());
    return snapshot;
  }

  /** Lets the thread run unseen for about a millisecond. */
  void runFreely() {
    request(CONTINUE, pendingSignal);
    LockSupport.parkNanos(1_000_000);
    request(INTERRUPT, 0);
    awaitStop();
  }

  @Override
  public void close() {
    SET_AFFINITY.call(CALLING_THREAD, CPU_SET_BYTES, ownCpus.address(), 0, 0, 0);
    request(DETACH, pendingSignal);
  }

  /** The two threads take turns, which is much quicker if neither has to wake another CPU. */
  private void shareOneCpu() {
    GET_AFFINITY.call(CALLING_THREAD, CPU_SET_BYTES, ownCpus.address(), 0, 0, 0);
    int cpu = GET_CPU.call(0, 0);
    NativeBuffer one = NativeBuffer.scratch();
    one.bytes().put(cpu / Byte.SIZE, (byte) (1 << cpu % Byte.SIZE));
    SET_AFFINITY.call(CALLING_THREAD, CPU_SET_BYTES, one.address(), 0, 0, 0);
    SET_AFFINITY.call(tid, CPU_SET_BYTES, one.address(), 0, 0, 0);
  }

  private long stackEnd(long sp) {
    if (stackEnd == 0) {
      stackEnd =
          new ProcessFiles(pid)
              .mappings().stream().filter(m -> m.contains(sp)).findAny().orElseThrow().end();
    }
    return stackEnd;
  }

  private void awaitStop() {
    NativeBuffer buffer = NativeBuffer.scratch();
    int waited = WAITPID.call(tid, buffer.address(), WAIT_FOR_THREADS, 0, 0, 0);
    int status = buffer.bytes().getInt(0);
    if (waited != tid || (status & 0xff) != STOPPED) {
      throw new AssertionError("thread " + tid + " did not stop: wait status " + status);
    }
    int signal = status >> Byte.SIZE & 0xff;
    pendingSignal = signal == SIGTRAP ? 0 : signal;
  }

  private void request(int request, long data) {
    if (PTRACE.call(request, tid, 0, data, 0, 0) != 0) {
      throw new AssertionError("ptrace request " + request + " failed for thread " + tid);
    }
  }
}
