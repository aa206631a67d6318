package dev.jfathom.elf.symbols;

import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The symbols of one file and of the debug file that one process has for it, by link-time address.
 * A table is opened only when those before it have no answer, and a damaged one counts as absent.
 */
public final class Symbols {
  /** In order from the most complete table to the least. */
  private enum Source {
    SYMTAB(Binary.Table.SYMTAB),
    DEBUG_FILE(Binary.Table.SYMTAB),
    DYNSYM(Binary.Table.DYNSYM),
    MINI_DEBUG_INFO(Binary.Table.MINI_DEBUG_INFO);

    final Binary.Table table;

    Source(Binary.Table table) {
      this.table = table;
    }
  }

  private final Binary binary;
  private final DebugFiles debugFiles;
  private final Binaries binaries;
  private final Map<String, List<EntryPoint>> searches = new HashMap<>();
  private boolean searchedDebugFiles;
  private @Nullable Binary debug;

  /** A debug file, if one is found, is opened through {@code binaries}. */
  public Symbols(Binary binary, DebugFiles debugFiles, Binaries binaries) {
    this.binary = binary;
    this.debugFiles = debugFiles;
    this.binaries = binaries;
  }

  /** The function or PLT entry that holds the address. */
  public @Nullable Symbol at(long address) {
    try {
      Symbol entry = new Plt(binary.elf(), this::functionAt).find(address);
      return entry != null ? entry : functionAt(address);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  /** Looks in the hash table of {@code .dynsym} only, which takes microseconds. */
  public OptionalLong exportedAddressOf(String name) {
    return binary.exportedAddressOf(name);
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

  /** The functions whose names have this prefix, maybe with duplicates. Scans every table. */
  public List<EntryPoint> functionsStarting(String prefix) {
    return searches.computeIfAbsent(prefix, this::searchFunctions);
  }

  /** The separate debug file; null if there is none. */
  public @Nullable ElfFile debugFile() {
    Binary found = debugBinary();
    return found == null ? null : found.elf();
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
      Binary file = fileOf(source);
      Symbol symbol = file == null ? null : file.functionAt(source.table, address);
      if (symbol != null) {
        return symbol;
      }
    }
    return null;
  }

  private @Nullable SymbolTable table(Source source) {
    Binary file = fileOf(source);
    return file == null ? null : file.table(source.table);
  }

  private @Nullable Binary fileOf(Source source) {
    return source == Source.DEBUG_FILE ? debugBinary() : binary;
  }

  private @Nullable Binary debugBinary() {
    if (!searchedDebugFiles) {
      try {
        StoredFile file = debugFiles.of(binary.elf());
        debug = file == null ? null : binaries.of(file);
      } catch (MalformedElfException e) {
        debug = null;
      }
      searchedDebugFiles = true;
    }
    return debug;
  }
}
