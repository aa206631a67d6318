package dev.jfathom.linux.abi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** How Linux deals with the programs of one CPU. The subclasses are listed in {@link HostAbis}. */
public abstract class KernelAbi {
  /** In an order of registers, marks a word that unwinding does not need. */
  protected static final int UNUSED = -1;

  protected static final int NT_ARM_TLS = 0x401;

  /** The system call number of a thread that is not in a system call. */
  public static final long NO_CALL = -1;

  /** What ptrace tells about a suspended thread. A failed read returns 0. */
  public interface SuspendedThread {
    /** A word of the general registers, as the kernel has laid them out. */
    long register(int index);

    /** The first word of another of the kernel's sets of registers. */
    long otherRegister(int noteType);

    /** A word of the registers as the host has them, whatever the thread's CPU. */
    long hostRegister(int index);

    /** Eight bytes of the thread's memory. */
    long peek(long address);

    /** The first argument of its latest system call, as the kernel kept it; negative if unknown. */
    long firstArgument();

    /** Writes the first general register and the pc at once, and says whether that worked. */
    boolean setFirstRegisterAndPc(long first, long pc);
  }

  /**
   * How the registers that the kernel saves (struct pt_regs) show a 32-bit program, and where they
   * have its sp. Offsets are in bytes.
   */
  public record NarrowMode(int flagsAt, int flag, int spAt) {}

  private final Architecture architecture;
  private final int[] ptraceOrder;
  private final int[] sampledOrder;
  private final String systemCalls;
  private @Nullable Map<Long, String> systemCallNames;
  private @Nullable FragileCalls fragileCalls;

  /**
   * Each order gives the DWARF register number for each of the kernel's words, or {@link #UNUSED}.
   *
   * @param ptraceOrder of all of {@code NT_PRSTATUS}, whose length tells a thread's CPU
   * @param sampledOrder of a perf sample, which has the registers of the host's own CPU
   * @param systemCalls numbers and names in turn: the calls that we make, and those that can wait
   */
  protected KernelAbi(
      Architecture architecture, int[] ptraceOrder, int[] sampledOrder, String systemCalls) {
    this.architecture = architecture;
    this.ptraceOrder = ptraceOrder;
    this.sampledOrder = sampledOrder;
    this.systemCalls = systemCalls;
  }

  /** The order for a kernel that stores all registers in DWARF's order, followed by other words. */
  protected static int[] inOrder(Architecture cpu, int words) {
    int[] order = new int[words];
    for (int i = 0; i < words; i++) {
      order[i] = i < cpu.registerCount() ? i : UNUSED;
    }
    return order;
  }

  /** An address in the control block that the C library keeps just above the thread's stack. */
  public abstract long threadPointer(SuspendedThread thread);

  /** Whether the thread stopped on its way out of a system call. */
  public abstract boolean inSystemCall(SuspendedThread thread);

  /** The number of the system call from which the thread is returning, or {@link #NO_CALL}. */
  public abstract long finishedCall(SuspendedThread thread);

  /** The register that has the result of a system call, with its sign. */
  public abstract long callResult(SuspendedThread thread);

  /** Whether the kernel decides after a ptrace stop, and not before, if a call is restarted. */
  public boolean restartsAfterStop() {
    return true;
  }

  /**
   * Makes the thread repeat its {@link #finishedCall}, and says whether that worked. Only for a CPU
   * on which the kernel does not restart calls after a stop.
   */
  public boolean rewindCall(SuspendedThread thread) {
    return false;
  }

  /** The registers to ask perf for on a host with this CPU, as {@code sample_regs_user}. */
  public long sampleMask() {
    return (1L << sampledOrder.length) - 1;
  }

  /** On a host with this CPU, the fields of task_struct that can hold the thread pointer. */
  public List<String> threadPointerFields() {
    return List.of();
  }

  /** Null if a 32-bit program on a host with this CPU has its sp in the usual place. */
  public @Nullable NarrowMode narrowMode() {
    return null;
  }

  /** Where struct pt_regs has a register, in bytes. It starts as ptrace's registers do. */
  public final int savedRegisterAt(int register) {
    for (int i = 0; i < ptraceOrder.length; i++) {
      if (ptraceOrder[i] == register) {
        return i * architecture.wordSize();
      }
    }
    throw new IllegalArgumentException("the kernel does not save register " + register);
  }

  public final Architecture architecture() {
    return architecture;
  }

  public final int ptraceBytes() {
    return ptraceOrder.length * architecture.wordSize();
  }

  public final void copyRegisters(SuspendedThread thread, Registers into) {
    into.reset(architecture);
    for (int i = 0; i < ptraceOrder.length; i++) {
      if (ptraceOrder[i] != UNUSED) {
        into.set(ptraceOrder[i], thread.register(i));
      }
    }
  }

  /** The DWARF number of a sample's word; negative if it is of no use. */
  public final int sampledRegister(int index) {
    return index < sampledOrder.length ? sampledOrder[index] : UNUSED;
  }

  public final synchronized FragileCalls fragileCalls() {
    if (fragileCalls == null) {
      fragileCalls = new FragileCalls(systemCalls());
    }
    return fragileCalls;
  }

  /** The names of the system calls by their numbers, without the prefix {@code sys_}. */
  public final synchronized Map<Long, String> systemCalls() {
    if (systemCallNames == null) {
      systemCallNames = new HashMap<>();
      StringTokenizer words = new StringTokenizer(systemCalls);
      while (words.hasMoreTokens()) {
        systemCallNames.put(Long.valueOf(words.nextToken()), words.nextToken());
      }
    }
    return systemCallNames;
  }
}
