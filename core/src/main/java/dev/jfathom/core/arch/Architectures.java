package dev.jfathom.core.arch;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.core.arch.i386.I386;
import dev.jfathom.core.arch.x86_64.X86_64;
import java.util.List;
import java.util.Optional;

/** The one list of the CPUs whose programs can be read. */
public final class Architectures {
  public static final List<Architecture> ALL =
      List.of(X86_64.INSTANCE, Aarch64.INSTANCE, I386.INSTANCE, Arm32.INSTANCE);

  private Architectures() {}

  /** Looks a CPU up by its {@link Architecture#cpuName()}. */
  public static Optional<Architecture> named(String name) {
    for (Architecture architecture : ALL) {
      if (architecture.cpuName().equals(name)) {
        return Optional.of(architecture);
      }
    }
    return Optional.empty();
  }

  /** The CPU of an ELF file with this {@code e_machine} and class. */
  public static Optional<Architecture> ofElf(int machine, int wordSize) {
    for (Architecture architecture : ALL) {
      if (architecture.elfMachine() == machine && architecture.wordSize() == wordSize) {
        return Optional.of(architecture);
      }
    }
    return Optional.empty();
  }

  /** The CPU that this JVM runs on. A target may have another, also on the same machine. */
  public static Architecture host() {
    String name = System.getProperty("os.arch");
    return switch (name) {
      case "amd64" -> X86_64.INSTANCE;
      case "aarch64" -> Aarch64.INSTANCE;
      default ->
          throw new SetupException("cannot run on " + name + ": use Linux on x86-64 or aarch64");
    };
  }
}
