package dev.jfathom.elf.core;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.elf.file.ElfFile;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one kind of CPU keeps things in a core's notes, as byte offsets.
 *
 * @param registerOrder the DWARF number of each word of {@code pr_reg}, or {@link #UNUSED}
 * @param frameSignalInfo the {@code siginfo_t} in a signal frame, from the trampoline's sp
 */
record CoreLayout(Architecture architecture, List<Integer> registerOrder, int frameSignalInfo) {
  static final int UNUSED = -1;

  private static final List<CoreLayout> KNOWN =
      List.of(
          new CoreLayout(
              X86_64.INSTANCE,
              // orig_rax, rip, cs, eflags, rsp
              join(X86_64.KERNEL_ORDER, UNUSED, X86_64.RIP, UNUSED, UNUSED, X86_64.RSP),
              304),
          new CoreLayout(
              I386.INSTANCE,
              // Four segments and orig_eax; eip, cs, eflags, esp
              join(
                  join(I386.KERNEL_ORDER, UNUSED, UNUSED, UNUSED, UNUSED, UNUSED),
                  I386.EIP,
                  UNUSED,
                  UNUSED,
                  I386.ESP),
              12),
          inDwarfOrder(Aarch64.INSTANCE),
          inDwarfOrder(Arm32.INSTANCE));

  static @Nullable CoreLayout of(ElfFile core) {
    Architecture cpu = Architectures.ofElf(core.machine(), core.wordSize()).orElse(null);
    for (CoreLayout layout : KNOWN) {
      if (layout.architecture.equals(cpu)) {
        return layout;
      }
    }
    return null;
  }

  /** {@code pr_pid} in {@code elf_prstatus}. */
  int statusThreadId() {
    return byWordSize(24, 32);
  }

  /** {@code pr_reg} in {@code elf_prstatus}. */
  int statusRegisters() {
    return byWordSize(72, 112);
  }

  /** {@code pr_pid} in {@code elf_prpsinfo}. */
  int infoPid() {
    return byWordSize(12, 24);
  }

  /** {@code pr_psargs} in {@code elf_prpsinfo}. */
  int infoArguments() {
    return byWordSize(44, 56);
  }

  /** The union in {@code siginfo_t}, which starts with an address or a pid. */
  int signalDetails() {
    return byWordSize(12, 16);
  }

  private int byWordSize(int narrow, int wide) {
    return architecture.wordSize() == Long.BYTES ? wide : narrow;
  }

  private static CoreLayout inDwarfOrder(Architecture cpu) {
    return new CoreLayout(cpu, IntStream.range(0, cpu.registerCount()).boxed().toList(), 0);
  }

  private static List<Integer> join(List<Integer> first, Integer... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toList();
  }
}
