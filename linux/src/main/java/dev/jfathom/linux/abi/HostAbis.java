package dev.jfathom.linux.abi;

import dev.jfathom.core.SetupException;
import dev.jfathom.linux.abi.aarch64.Aarch64Abi;
import dev.jfathom.linux.abi.arm32.Arm32Abi;
import dev.jfathom.linux.abi.i386.I386Abi;
import dev.jfathom.linux.abi.x86_64.X86_64Abi;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of program that this machine's kernel can run. */
public final class HostAbis {
  /** The ABIs that can run here, our own first. Empty on a CPU that is not supported. */
  private static final List<KernelAbi> ABIS =
      switch (System.getProperty("os.arch")) {
        case "amd64" -> List.of(new X86_64Abi(), new I386Abi());
        case "aarch64" -> List.of(new Aarch64Abi(), new Arm32Abi());
        default -> List.of();
      };

  private HostAbis() {}

  /** The ABI of our own process. */
  public static KernelAbi own() {
    if (ABIS.isEmpty()) {
      throw new SetupException(
          "cannot record on " + System.getProperty("os.arch") + ": use Linux on x86-64 or aarch64");
    }
    return ABIS.getFirst();
  }

  public static @Nullable KernelAbi withWordSize(int wordSize) {
    for (int i = 0; i < ABIS.size(); i++) {
      if (ABIS.get(i).architecture().wordSize() == wordSize) {
        return ABIS.get(i);
      }
    }
    return null;
  }

  public static @Nullable KernelAbi withPtraceBytes(long length) {
    for (int i = 0; i < ABIS.size(); i++) {
      if (ABIS.get(i).ptraceBytes() == length) {
        return ABIS.get(i);
      }
    }
    return null;
  }
}
