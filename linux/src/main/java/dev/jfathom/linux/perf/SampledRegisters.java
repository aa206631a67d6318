package dev.jfathom.linux.perf;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.abi.KernelAbi;
import org.jspecify.annotations.Nullable;

/** Where a sample has the user registers of a 32-bit or a 64-bit program. */
final class SampledRegisters {
  /** The registers that perf is asked for. */
  static final long MASK = HostAbis.own().sampleMask();

  static final int WORDS = Long.bitCount(MASK);

  /** A sample with this value of enum perf_sample_regs_abi has no registers. */
  static final long ABI_NONE = 0;

  private static final long ABI_64 = 2;

  private static final @Nullable SampledRegisters WIDE = withWordSize(Long.BYTES);
  private static final @Nullable SampledRegisters NARROW = withWordSize(Integer.BYTES);

  private final Architecture cpu;
  private final long wordMask;

  /** The DWARF number of each word; negative for one that is of no use. */
  private final int[] numbers = new int[WORDS];

  private int spAt;
  private int pcAt;

  private SampledRegisters(KernelAbi abi) {
    cpu = abi.architecture();
    wordMask = -1L >>> (Long.SIZE - Byte.SIZE * cpu.wordSize());
    for (int i = 0; i < WORDS; i++) {
      numbers[i] = abi.sampledRegister(i);
      spAt = numbers[i] == cpu.spRegister() ? i * Long.BYTES : spAt;
      pcAt = numbers[i] == cpu.pcRegister() ? i * Long.BYTES : pcAt;
    }
  }

  /** Null if the sample has no registers, or those of a CPU that we do not know. */
  static @Nullable SampledRegisters of(long abi) {
    return abi == ABI_NONE ? null : abi == ABI_64 ? WIDE : NARROW;
  }

  long sp(PerfRing ring, int first) {
    return ring.s64(first + spAt) & wordMask;
  }

  long pc(PerfRing ring, int first) {
    return ring.s64(first + pcAt) & wordMask;
  }

  void copy(PerfRing ring, int first, Registers into) {
    into.reset(cpu);
    for (int i = 0; i < WORDS; i++) {
      if (numbers[i] >= 0) {
        into.set(numbers[i], ring.s64(first + i * Long.BYTES) & wordMask);
      }
    }
  }

  private static @Nullable SampledRegisters withWordSize(int wordSize) {
    KernelAbi abi = HostAbis.withWordSize(wordSize);
    return abi == null ? null : new SampledRegisters(abi);
  }
}
