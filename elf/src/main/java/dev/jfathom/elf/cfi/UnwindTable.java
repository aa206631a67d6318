package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.arm32.Arm32;
import dev.jfathom.elf.file.ElfFile;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a file says about unwinding, by link-time address. Damaged parts count as absent. */
public interface UnwindTable {
  @Nullable UnwindRule ruleAt(long address, Architecture architecture);

  OptionalLong functionStart(long address);

  /** Whether the code at this address returns from a signal handler. */
  boolean isSignalTrampoline(long address);

  /** Whether the table describes any code between these addresses, both included. */
  boolean describesAny(long first, long last);

  /**
   * Adds the file's other tables to its {@code .eh_frame}. Only ARM's ABI does not require that
   * section, so only on ARM is a debug file worth opening.
   */
  static UnwindTable of(ElfFile elf, EhFrame ehFrame, Supplier<@Nullable ElfFile> debugFile) {
    UnwindTable table = ehFrame;
    if (elf.machine() != Arm32.INSTANCE.elfMachine()) {
      return table;
    }
    ElfFile withDebugFrame = elf.section(EhFrame.DEBUG_SECTION) != null ? elf : debugFile.get();
    if (withDebugFrame != null) {
      table = new Either(table, EhFrame.ofDebugFrame(withDebugFrame));
    }
    ArmIndex index = ArmIndex.of(elf);
    return index == null ? table : new Either(table, index);
  }

  /** The second table answers for the code that the first leaves out. */
  record Either(UnwindTable first, UnwindTable second) implements UnwindTable {
    @Override
    public @Nullable UnwindRule ruleAt(long address, Architecture architecture) {
      return tableFor(address).ruleAt(address, architecture);
    }

    @Override
    public OptionalLong functionStart(long address) {
      return tableFor(address).functionStart(address);
    }

    @Override
    public boolean isSignalTrampoline(long address) {
      return tableFor(address).isSignalTrampoline(address);
    }

    @Override
    public boolean describesAny(long from, long to) {
      return first.describesAny(from, to) || second.describesAny(from, to);
    }

    private UnwindTable tableFor(long address) {
      return first.describesAny(address, address) ? first : second;
    }
  }
}
