package dev.jfathom.elf.symbols;

import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All the symbols of one file, by link-time address. A table is opened only when those before it
 * have no answer, and a damaged one counts as absent.
 */
public final class Symbols {
  /** From the fullest to the scantiest. */
  private enum Source {
    SYMTAB,
    DEBUG_FILE,
    DYNSYM,
    MINI_DEBUG_INFO
  }

  private final ElfFile elf;
  private final DebugFiles debugFiles;
  private final @Nullable DynamicSymbols exported;
  private final Map<Source, Optional<SymbolTable>> tables = new EnumMap<>(Source.class);
  private final Map<Source, FunctionIndex> indexes = new EnumMap<>(Source.class);
  private final Map<String, List<EntryPoint>> searches = new HashMap<>();

  public Symbols(ElfFile elf, DebugFiles debugFiles) {
    this.elf = elf;
    this.debugFiles = debugFiles;
    exported = openExported(elf);
  }

  /** The function or PLT entry that holds the address. */
  public @Nullable Symbol at(long address) {
    try {
      Symbol entry = new Plt(elf, this::functionAt).find(address);
      return entry != null ? entry : functionAt(address);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  /** Looks in the hash table of {@code .dynsym} only, which takes microseconds. */
  public OptionalLong exportedAddressOf(String name) {
    try {
      return exported == null ? OptionalLong.empty() : exported.lookUp(name);
    } catch (MalformedElfException e) {
      return OptionalLong.empty();
    }
  }

  /** Finds code or data; a name that is not exported costs a pass through every table. */
  public OptionalLong addressOf(String name) {
    OptionalLong address = exportedAddressOf(name);
    for (Source source : Source.values()) {
      SymbolTable table = address.isPresent() || source == Source.DYNSYM ? null : table(source);
      if (table != null) {
        address = table.search(name);
      }
    }
    return address;
  }

  /** The functions whose names start so, some more than once. Costs a pass through every table. */
  public List<EntryPoint> functionsStarting(String prefix) {
    return searches.computeIfAbsent(prefix, this::searchFunctions);
  }

  /** Looked for anew at each call; null if there is none. */
  public @Nullable ElfFile debugFile() {
    try {
      return debugFiles.of(elf);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private List<EntryPoint> searchFunctions(String prefix) {
    List<EntryPoint> found = new ArrayList<>();
    try {
      for (Source source : Source.values()) {
        SymbolTable table = table(source);
        if (table != null) {
          found.addAll(table.functionsStarting(prefix));
        }
      }
      return found;
    } catch (MalformedElfException e) {
      return found;
    }
  }

  private @Nullable Symbol functionAt(long address) {
    for (Source source : Source.values()) {
      SymbolTable table = table(source);
      if (table != null) {
        Symbol symbol =
            indexes
                .computeIfAbsent(source, _ -> new FunctionIndex(table, elf.modeBits()))
                .find(address);
        if (symbol != null) {
          return symbol;
        }
      }
    }
    return null;
  }

  private @Nullable SymbolTable table(Source source) {
    return tables.computeIfAbsent(source, _ -> Optional.ofNullable(open(source))).orElse(null);
  }

  private @Nullable SymbolTable open(Source source) {
    try {
      return switch (source) {
        case SYMTAB -> symtabOf(elf);
        case DEBUG_FILE -> symtabOf(debugFile());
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
