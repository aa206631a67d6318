package dev.jfathom.elf.core;

import dev.jfathom.elf.file.ByteRange;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A signal of the kind that ends a process with a core.
 *
 * @param name such as {@code SIGSEGV}
 * @param address where a fault happened, if the kernel says
 * @param sender the process that sent it, unless the kernel raised it
 */
public record Signal(String name, OptionalLong address, OptionalInt sender) {
  static final int INFO_SIZE = 128;

  private static final Map<Integer, String> NAMES =
      Map.of(
          3, "SIGQUIT",
          4, "SIGILL",
          5, "SIGTRAP",
          6, "SIGABRT",
          7, "SIGBUS",
          8, "SIGFPE",
          11, "SIGSEGV",
          24, "SIGXCPU",
          25, "SIGXFSZ",
          31, "SIGSYS");
  private static final Set<String> FAULTS =
      Set.of("SIGILL", "SIGTRAP", "SIGBUS", "SIGFPE", "SIGSEGV");

  private static final int SI_CODE = 8;

  /** The code of a signal that the kernel raised and gives no details of. */
  private static final int SI_KERNEL = 0x80;

  /** Reads a {@code siginfo_t}. Null for any other signal, such as the stop that gdb causes. */
  static @Nullable Signal parse(ByteRange info, CoreLayout layout) {
    String name = NAMES.get((int) info.u32(0));
    if (name == null) {
      return null;
    }
    int code = (int) info.u32(SI_CODE);
    boolean hasAddress = code > 0 && code != SI_KERNEL && FAULTS.contains(name);
    int details = layout.signalDetails();
    return new Signal(
        name,
        hasAddress ? OptionalLong.of(info.word(details)) : OptionalLong.empty(),
        code <= 0 ? OptionalInt.of((int) info.u32(details)) : OptionalInt.empty());
  }
}
