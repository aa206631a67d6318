package dev.jfathom.elf.core;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.elf.file.ElfFile;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where one kind of CPU keeps things in a core's notes, as byte offsets.
 *
 * @param statusThreadId {@code pr_pid} in {@code elf_prstatus}
 * @param statusRegisters {@code pr_reg} in {@code elf_prstatus}
 * @param registerOrder the DWARF number of each word of {@code pr_reg}, or {@link #UNUSED}
 * @param infoPid {@code pr_pid} in {@code elf_prpsinfo}
 * @param infoArguments {@code pr_psargs} in {@code elf_prpsinfo}
 * @param signalDetails the union in {@code siginfo_t}, which starts with an address or a pid
 * @param frameSignalInfo the {@code siginfo_t} in a signal frame, from the trampoline's sp
 */
record CoreLayout(
    Architecture architecture,
    int statusThreadId,
    int statusRegisters,
    List<Integer> registerOrder,
    int infoPid,
    int infoArguments,
    int signalDetails,
    int frameSignalInfo) {
  static final int UNUSED = -1;

  private static final int EM_386 = 3;
  private static final int EM_ARM = 40;
  private static final int EM_X86_64 = 62;
  private static final int EM_AARCH64 = 183;

  private static final List<CoreLayout> KNOWN =
      List.of(
          new CoreLayout(
              X86_64.INSTANCE,
              /* statusThreadId= */ 32,
              /* statusRegisters= */ 112,
              Stream.concat(
                      X86_64.KERNEL_ORDER.stream(),
                      Stream.of(
                          UNUSED, // orig_rax
                          X86_64.RIP,
                          UNUSED, // cs
                          UNUSED, // eflags
                          X86_64.RSP))
                  .toList(),
              /* infoPid= */ 24,
              /* infoArguments= */ 56,
              /* signalDetails= */ 16,
              /* frameSignalInfo= */ 304));

  static @Nullable CoreLayout of(ElfFile core) {
    Architecture cpu = Architectures.ofElf(core.machine(), core.wordSize()).orElse(null);
    for (CoreLayout layout : KNOWN) {
      if (layout.architecture.equals(cpu)) {
        return layout;
      }
    }
    return null;
  }

  /** Such as {@code 64-bit aarch64}. */
  static String describeCpu(ElfFile core) {
    String cpu =
        switch (core.machine()) {
          case EM_386 -> "x86";
          case EM_ARM -> "ARM";
          case EM_X86_64 -> "x86-64";
          case EM_AARCH64 -> "aarch64";
          default -> "CPU " + core.machine();
        };
    return core.wordSize() * Byte.SIZE + "-bit " + cpu;
  }
}
