package dev.jfathom.elf.symbols;

import dev.jfathom.elf.cfi.EhFrame;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An ELF file with the indexes that are built from its bytes alone, each on first use. It holds
 * nothing of any process, so processes that map the file can share it. A damaged table counts as
 * absent. Not thread-safe.
 */
public final class Binary {
  /** The symbol tables that a file can have. */
  enum Table {
    SYMTAB,
    DYNSYM,
    MINI_DEBUG_INFO
  }

  private final ElfFile elf;
  private final @Nullable DynamicSymbols exported;
  private final Map<Table, Optional<SymbolTable>> tables = new EnumMap<>(Table.class);
  private final Map<Table, FunctionIndex> indexes = new EnumMap<>(Table.class);
  private @Nullable EhFrame ehFrame;

  public Binary(ElfFile elf) {
    this.elf = elf;
    exported = openExported(elf);
  }

  public ElfFile elf() {
    return elf;
  }

  public EhFrame ehFrame() {
    if (ehFrame == null) {
      ehFrame = EhFrame.of(elf);
    }
    return ehFrame;
  }

  OptionalLong exportedAddressOf(String name) {
    try {
      return exported == null ? OptionalLong.empty() : exported.lookUp(name);
    } catch (MalformedElfException e) {
      return OptionalLong.empty();
    }
  }

  @Nullable Symbol functionAt(Table kind, long address) {
    SymbolTable table = table(kind);
    return table == null
        ? null
        : indexes
            .computeIfAbsent(kind, _ -> new FunctionIndex(table, elf.modeBits()))
            .find(address);
  }

  @Nullable SymbolTable table(Table kind) {
    return tables.computeIfAbsent(kind, _ -> Optional.ofNullable(open(kind))).orElse(null);
  }

  private @Nullable SymbolTable open(Table kind) {
    try {
      return switch (kind) {
        case SYMTAB -> symtabOf(elf);
        case DYNSYM -> exported == null ? null : exported.table();
        case MINI_DEBUG_INFO -> symtabOf(DebugFiles.embedded(elf));
      };
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private static @Nullable SymbolTable symtabOf(@Nullable ElfFile file) {
    if (file == null) {
      return null;
    }
    Section section = file.section(".symtab");
    return section == null ? null : SymbolTable.of(file, section);
  }

  private static @Nullable DynamicSymbols openExported(ElfFile elf) {
    try {
      return new DynamicSymbols(elf);
    } catch (MalformedElfException e) {
      return null;
    }
  }
}
