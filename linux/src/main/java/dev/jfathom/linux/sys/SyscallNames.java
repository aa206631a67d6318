package dev.jfathom.linux.sys;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;

/** The names of the system calls in which threads wait. */
public final class SyscallNames {
  private SyscallNames() {}

  /** Such as {@code sys_futex}; {@code sys_123} for a call that is not known. */
  public static String of(Architecture program, long number) {
    KernelAbi abi = HostAbis.withWordSize(program.wordSize());
    String name = abi == null ? null : abi.systemCalls().get(number);
    return "sys_" + (name == null ? number : name);
  }
}
