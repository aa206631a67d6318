package dev.jfathom.elf.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A view of an array of {@code Elf32_Sym} or {@code Elf64_Sym}, and of their names. */
final class SymbolTable {
  static final int INDEX_BITS = 21;

  /** Symbols past this many are ignored. */
  private static final int MAX_SYMBOLS = 1 << INDEX_BITS;

  private static final int MAX_NAME_LENGTH = 4096;
  private static final int MAX_MATCHES = 4096;
  private static final int TYPE_MASK = 0xf;
  private static final int STT_NOTYPE = 0;
  private static final int STT_OBJECT = 1;
  private static final int STT_FUNC = 2;
  private static final int STT_GNU_IFUNC = 10;
  private static final int SHN_UNDEF = 0;
  private static final int SHN_ABS = 0xfff1;

  /** Where the fields of a symbol are; the name is at 0. */
  private record Layout(long entrySize, int value, int size, int info, int section) {
    static final Layout ELF32 = new Layout(16, 4, 8, 12, 14);
    static final Layout ELF64 = new Layout(24, 8, 16, 4, 6);

    static Layout of(int wordSize) {
      return wordSize == Long.BYTES ? ELF64 : ELF32;
    }
  }

  private final ByteRange entries;
  private final ByteRange names;
  private final Layout layout;

  SymbolTable(ByteRange entries, ByteRange names) {
    this.entries = entries;
    this.names = names;
    layout = Layout.of(entries.wordSize());
  }

  static SymbolTable of(ElfFile elf, Section section) {
    return new SymbolTable(elf.bytes(section), elf.bytes(elf.linkedFrom(section)));
  }

  static long entrySize(int wordSize) {
    return Layout.of(wordSize).entrySize();
  }

  int count() {
    return (int) Math.min(entries.size() / layout.entrySize(), MAX_SYMBOLS);
  }

  long address(long index) {
    return entries.word(index * layout.entrySize() + layout.value());
  }

  long size(long index) {
    return entries.word(index * layout.entrySize() + layout.size());
  }

  /** The name without the version that {@code .symtab} appends after an at sign. */
  String name(long index) {
    String name = names.string(nameOffset(index), MAX_NAME_LENGTH);
    int version = name.indexOf('@');
    return version < 0 ? name : name.substring(0, version);
  }

  boolean isLocal(long index) {
    return (info(index) & ~TYPE_MASK) == 0;
  }

  /** Whether a symbol may be a function. Assembly often leaves out a function's type. */
  boolean isFunction(long index) {
    int type = info(index) & TYPE_MASK;
    return (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && size(index) > 0))
        && isDefined(index);
  }

  /** Whether this symbol is code or data of this file, with a name from {@link #encode}. */
  boolean defines(long index, byte[] name) {
    int type = info(index) & TYPE_MASK;
    return (type == STT_OBJECT || type == STT_NOTYPE || type == STT_FUNC || type == STT_GNU_IFUNC)
        && isDefined(index)
        && names.matches(nameOffset(index), name);
  }

  /** Looks at every symbol. A global one wins over local ones. */
  OptionalLong search(String name) {
    byte[] encoded = encode(name);
    // Global symbols come last.
    for (int index = count() - 1; index >= 0; index--) {
      if (defines(index, encoded)) {
        return OptionalLong.of(address(index));
      }
    }
    return OptionalLong.empty();
  }

  /** The functions whose names have this prefix. */
  List<EntryPoint> functionsStarting(String prefix) {
    byte[] encoded = prefix.getBytes(UTF_8);
    List<EntryPoint> found = new ArrayList<>();
    for (int index = count() - 1; index >= 0 && found.size() < MAX_MATCHES; index--) {
      if (names.matches(nameOffset(index), encoded) && isFunction(index)) {
        boolean indirect = (info(index) & TYPE_MASK) == STT_GNU_IFUNC;
        found.add(new EntryPoint(name(index), address(index), isLocal(index), indirect));
      }
    }
    return found;
  }

  static byte[] encode(String name) {
    return name.concat("\0").getBytes(UTF_8);
  }

  private boolean isDefined(long index) {
    int section = entries.u16(index * layout.entrySize() + layout.section());
    return section != SHN_UNDEF && section != SHN_ABS;
  }

  private int info(long index) {
    return entries.u8(index * layout.entrySize() + layout.info());
  }

  private long nameOffset(long index) {
    return entries.u32(index * layout.entrySize());
  }
}
