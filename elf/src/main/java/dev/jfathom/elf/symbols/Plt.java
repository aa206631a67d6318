package dev.jfathom.elf.symbols;

import dev.jfathom.core.arch.aarch64.Aarch64;
import dev.jfathom.core.arch.aarch64.Calls;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Section;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Names the entries of x86 and aarch64 procedure linkage tables. An entry jumps through a slot of
 * the global offset table, and the relocation of that slot names the function.
 */
final class Plt {
  private static final int EM_386 = 3;
  private static final int EM_X86_64 = 62;
  private static final int ENTRY_SIZE = 16;
  private static final int LONG_ENTRY_SIZE = 24;
  private static final int SHORT_ENTRY_SIZE = 8;

  /**
   * The first three bytes of {@code endbr64} and {@code endbr32}, which differ only in their fourth
   * and last.
   */
  private static final byte[] ENDBR = {(byte) 0xf3, 0x0f, 0x1e};

  private static final byte[] BND = {(byte) 0xf2};
  private static final byte[] PUSH = {0x68};

  /**
   * The opcode of a jump through memory. The operand is relative to rip on x86-64, and absolute on
   * i386.
   */
  private static final byte[] JUMP_INDIRECT = {(byte) 0xff, 0x25};

  private static final byte[] JUMP_INDIRECT_EBX = {(byte) 0xff, (byte) 0xa3};
  private static final int ELF32_SYMBOL_SHIFT = 8;
  private static final int ELF64_SYMBOL_SHIFT = 32;

  /** Bounds the search through a file's relocations. */
  private static final int MAX_RELOCATIONS = 1 << 20;

  private final ElfFile elf;
  private final LongFunction<@Nullable Symbol> functions;

  Plt(ElfFile elf, LongFunction<@Nullable Symbol> functions) {
    this.elf = elf;
    this.functions = functions;
  }

  @Nullable Symbol find(long address) {
    if (elf.machine() != EM_X86_64 && elf.machine() != EM_386 && !isAarch64()) {
      return null;
    }
    for (Section section : elf.sections()) {
      if (section.name().startsWith(".plt") && section.contains(address)) {
        if (isAarch64()) {
          return aarch64Entry(section, address);
        }
        int size = entrySize(section);
        long start = address - (address - section.address()) % size;
        String name = target(elf.at(start, size), start);
        return name == null ? null : new Symbol(name, start, true);
      }
    }
    return null;
  }

  private boolean isAarch64() {
    return elf.machine() == Aarch64.INSTANCE.elfMachine();
  }

  /** Branch protection makes entries longer, so search backwards for the start of the entry. */
  private @Nullable Symbol aarch64Entry(Section section, long address) {
    ByteRange bytes = elf.bytes(section);
    Memory code =
        (at, into, offset, length) -> {
          long from = at - section.address();
          int count = from < 0 ? 0 : Math.clamp(bytes.size() - from, 0, length);
          for (int i = 0; i < count; i++) {
            into[offset + i] = (byte) bytes.u8(from + i);
          }
          return count;
        };
    for (long at = address & -Integer.BYTES; at > address - LONG_ENTRY_SIZE; at -= Integer.BYTES) {
      long slot = Calls.slotOfPltEntry(code, at);
      if (slot != 0) {
        long start =
            Calls.slotOfPltEntry(code, at - Integer.BYTES) == slot ? at - Integer.BYTES : at;
        String name = slotTarget(slot);
        return name == null ? null : new Symbol(name, start, true);
      }
    }
    return null;
  }

  /**
   * The size of an entry, which section headers do not give reliably. Entries are short if they
   * consist of just a jump.
   */
  private int entrySize(Section section) {
    ByteRange code = elf.bytes(section);
    boolean isShort =
        isJump(code, 0) && (code.size() == SHORT_ENTRY_SIZE || isJump(code, SHORT_ENTRY_SIZE));
    return isShort ? SHORT_ENTRY_SIZE : ENTRY_SIZE;
  }

  private static boolean isJump(ByteRange code, int start) {
    int at = code.matches(start, BND) ? start + BND.length : start;
    return code.matches(at, JUMP_INDIRECT) || code.matches(at, JUMP_INDIRECT_EBX);
  }

  private @Nullable String target(ByteRange entry, long start) {
    long at = entry.matches(0, ENDBR) ? ENDBR.length + 1 : 0;
    at += entry.matches(at, BND) ? BND.length : 0;
    if (entry.matches(at, PUSH)) {
      return lazyTarget(entry.u32(at + PUSH.length));
    }
    long operandEnd = at + JUMP_INDIRECT.length + Integer.BYTES;
    long operand = entry.u32(at + JUMP_INDIRECT.length);
    if (entry.matches(at, JUMP_INDIRECT)) {
      return slotTarget(elf.machine() == EM_386 ? operand : start + operandEnd + (int) operand);
    }
    Section got = elf.section(".got.plt") != null ? elf.section(".got.plt") : elf.section(".got");
    return entry.matches(at, JUMP_INDIRECT_EBX) && got != null
        ? slotTarget(got.address() + (int) operand)
        : null;
  }

  /**
   * The function of an entry in {@code .plt} that only pushes which relocation to apply, as where
   * {@code .plt.sec} has the jumps.
   */
  private @Nullable String lazyTarget(long pushed) {
    boolean isOffset = elf.machine() == EM_386;
    Section relocations = elf.section(isOffset ? ".rel.plt" : ".rela.plt");
    return relocations == null
        ? null
        : relocationTarget(relocations, isOffset ? pushed : pushed * relocationSize(relocations));
  }

  /** Searches backwards, because linkers put the many relocations without a symbol first. */
  private @Nullable String slotTarget(long slot) {
    int budget = MAX_RELOCATIONS;
    for (Section section : elf.sections().reversed()) {
      if (section.type() == Section.RELA || section.type() == Section.REL) {
        ByteRange relocations = elf.bytes(section);
        int size = relocationSize(section);
        for (int at = relocations.size() - size; at >= 0 && budget > 0; at -= size, budget--) {
          if (relocations.word(at) == slot) {
            return relocationTarget(section, at);
          }
        }
      }
    }
    return null;
  }

  private @Nullable String relocationTarget(Section relocations, long position) {
    ByteReader in = new ByteReader(elf.bytes(relocations), position);
    long slot = in.word();
    long symbol =
        in.word() >>> (elf.wordSize() == Long.BYTES ? ELF64_SYMBOL_SHIFT : ELF32_SYMBOL_SHIFT);
    if (symbol != 0) {
      return SymbolTable.of(elf, elf.linkedFrom(relocations)).name(symbol);
    }
    // An indirect function of this file: the addend is its resolver, which bears its name.
    long addend =
        relocations.type() == Section.RELA ? in.word() : elf.at(slot, elf.wordSize()).word(0);
    Symbol resolver = functions.apply(addend);
    return resolver == null ? null : resolver.name();
  }

  /** An offset and an info word, and perhaps an addend. */
  private int relocationSize(Section relocations) {
    return (relocations.type() == Section.RELA ? 3 : 2) * elf.wordSize();
  }
}
