package dev.jfathom.elf.symbols;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import java.util.OptionalLong;

/** {@code .dynsym}, found as the loader finds it, so that it needs no section headers. */
final class DynamicSymbols {
  private static final int DT_NULL = 0;
  private static final int DT_HASH = 4;
  private static final int DT_STRTAB = 5;
  private static final int DT_SYMTAB = 6;
  private static final int DT_STRSZ = 10;
  private static final int DT_GNU_HASH = 0x6ffffef5;
  private static final int DT_VERSYM = 0x6ffffff0;
  private static final int VERSION_HIDDEN = 0x8000;
  private static final int MAX_DYNAMIC_SIZE = 1 << 16;

  private final ElfFile elf;
  private final SymbolHash hash;
  private final SymbolTable table;
  private final long versionsAddress;

  /** Throws {@link MalformedElfException} if the file has no such table. */
  DynamicSymbols(ElfFile elf) {
    this.elf = elf;
    Segment dynamic = elf.segment(Segment.DYNAMIC);
    if (dynamic == null) {
      throw new MalformedElfException("no dynamic section");
    }
    ByteRange tags = elf.start(dynamic, MAX_DYNAMIC_SIZE);
    long gnuHash = address(tags, DT_GNU_HASH);
    hash =
        gnuHash != 0
            ? new SymbolHash.Gnu(elf, gnuHash)
            : new SymbolHash.SystemV(elf, address(tags, DT_HASH));
    long size = hash.symbolCount() * SymbolTable.entrySize(elf.wordSize());
    table =
        new SymbolTable(
            elf.at(address(tags, DT_SYMTAB), size),
            elf.at(address(tags, DT_STRTAB), value(tags, DT_STRSZ)));
    versionsAddress = address(tags, DT_VERSYM);
  }

  SymbolTable table() {
    return table;
  }

  /** Of several versions, finds the one that a program linked today would get. */
  OptionalLong lookUp(String name) {
    byte[] encoded = SymbolTable.encode(name);
    OptionalLong found = OptionalLong.empty();
    long index = hash.first(encoded);
    for (int steps = 0; index != SymbolHash.END && steps < SymbolHash.MAX_CHAIN; steps++) {
      if (table.defines(index, encoded) && (found.isEmpty() || isDefaultVersion(index))) {
        found = OptionalLong.of(table.address(index));
      }
      index = hash.next(index);
    }
    return found;
  }

  private boolean isDefaultVersion(long index) {
    return versionsAddress != 0
        && (elf.at(versionsAddress + index * Short.BYTES, Short.BYTES).u16(0) & VERSION_HIDDEN)
            == 0;
  }

  private long address(ByteRange tags, int tag) {
    long pointer = value(tags, tag);
    return pointer == 0 ? 0 : elf.unrelocated(pointer);
  }

  /** The value that goes with a tag, or 0. */
  private static long value(ByteRange tags, int wanted) {
    ByteReader in = new ByteReader(tags, 0);
    for (long tag = in.word(); tag != DT_NULL; tag = in.word()) {
      long value = in.word();
      if (tag == wanted) {
        return value;
      }
    }
    return 0;
  }
}
