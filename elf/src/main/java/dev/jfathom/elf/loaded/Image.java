package dev.jfathom.elf.loaded;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.elf.symbols.Symbol;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** All that unwinding asks about the file behind a module. Addresses are run-time ones. */
public interface Image {
  /** False if it was read from the process's memory, which holds only part of a file. */
  boolean isFromFile();

  /** Whether another file is now loaded in this one's place. */
  boolean isReplacedIn(Memory memory);

  OptionalLong addressOf(String name);

  default List<EntryPoint> functionsStarting(String prefix) {
    return List.of();
  }

  @Nullable Symbol symbolAt(long address);

  @Nullable UnwindRule ruleAt(long address, Architecture architecture);

  /** Where the function that holds an address begins, by its unwind table. */
  default OptionalLong functionStart(long address) {
    return OptionalLong.empty();
  }

  /**
   * Where a function is in the file; null if the image does not know its file.
   *
   * @param start the function's run-time address, or 0 if that is not known
   */
  default @Nullable FunctionAddress locate(long start) {
    return null;
  }

  boolean isSignalTrampoline(long address);

  /** Whether this is the process's entry code, for a file whose unwind table does not mark it. */
  boolean isEntryCode(long address);
}
