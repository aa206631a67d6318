package dev.jfathom.elf.core;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;

/**
 * The pointers within a 64-bit library, which the loader has filled in. .NET's createdump leaves
 * out most pages that have them, and in the file they are 0.
 */
final class Relocations {
  // Elf64_Rela: the slot, its type and symbol, and the addend.
  private static final int ENTRY_SIZE = 24;
  private static final int INFO_AT = 8;
  private static final int ADDEND_AT = 16;
  private static final long RELATIVE_ON_X86_64 = 8;
  private static final long RELATIVE_ON_AARCH64 = 1027;
  private static final int MAX_ENTRIES = 1 << 19;

  private final LongLongHashMap bySlot = new LongLongHashMap();

  /** The bias is what the loader has added to the file's addresses. */
  Relocations(ElfFile elf, long bias) {
    try {
      Section section = elf.wordSize() == Long.BYTES ? elf.section(".rela.dyn") : null;
      ByteRange entries = section == null ? null : elf.bytes(section);
      for (int i = 0;
          entries != null && i < Math.min(entries.size() / ENTRY_SIZE, MAX_ENTRIES);
          i++) {
        long entry = (long) i * ENTRY_SIZE;
        long info = entries.word(entry + INFO_AT);
        if (info == RELATIVE_ON_X86_64 || info == RELATIVE_ON_AARCH64) {
          bySlot.put(bias + entries.word(entry), bias + entries.word(entry + ADDEND_AT));
        }
      }
    } catch (MalformedElfException _) {
      bySlot.clear();
    }
  }

  /** Corrects bytes that were read from the file in place of those at an address. */
  void apply(long address, byte[] bytes, int offset, int length) {
    for (int i = 0; i < length; i++) {
      long slot = (address + i) & -Long.BYTES;
      if (bySlot.containsKey(slot)) {
        bytes[offset + i] = (byte) (bySlot.get(slot) >>> (Byte.SIZE * (address + i - slot)));
      }
    }
  }
}
