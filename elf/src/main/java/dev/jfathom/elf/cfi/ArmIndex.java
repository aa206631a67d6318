package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Segment;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * {@code .ARM.exidx} (the ARM exception handling ABI, 5 and 6): a sorted entry for each run of
 * functions that unwind alike. It gives the instructions, or points to them in {@code .ARM.extab}.
 */
final class ArmIndex implements UnwindTable {
  private static final long ENTRY_SIZE = 2 * Integer.BYTES;
  private static final int CANNOT_UNWIND = 1;

  /** The top byte of a word that has three bytes of instructions. */
  private static final int SHORT_FORM = 0x80;

  /** The top bytes of a word whose next byte says how many more words of instructions follow. */
  private static final int LONG_FORM = 0x81;

  private static final int LONG_FORM_WIDE_SCOPES = 0x82;

  private final ElfFile elf;
  private final long tableAddress;
  private final ByteRange entries;

  private ArmIndex(ElfFile elf, Segment segment) {
    this.elf = elf;
    tableAddress = segment.address();
    entries = elf.at(tableAddress, segment.fileSize());
  }

  static @Nullable ArmIndex of(ElfFile elf) {
    Segment segment = elf.segment(Segment.ARM_EXIDX);
    try {
      return segment == null ? null : new ArmIndex(elf, segment);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  @Override
  public @Nullable UnwindRule ruleAt(long address, Architecture architecture) {
    return ruleAt(address);
  }

  /** An entry need not begin where its function does. */
  @Override
  public OptionalLong functionStart(long address) {
    return OptionalLong.empty();
  }

  @Override
  public boolean isSignalTrampoline(long address) {
    UnwindRule rule = ruleAt(address);
    return rule != null && rule.isSignalFrame();
  }

  @Override
  public boolean describesAny(long first, long last) {
    return ruleAt(last) != null;
  }

  private @Nullable UnwindRule ruleAt(long address) {
    try {
      int index =
          FdeIndex.floor((int) (entries.size() / ENTRY_SIZE), i -> target(i * ENTRY_SIZE), address);
      long at = index * ENTRY_SIZE + Integer.BYTES;
      if (index < 0 || entries.u32(at) == CANNOT_UNWIND) {
        return null;
      }
      boolean isInline = (int) entries.u32(at) < 0;
      return ArmProgram.run(instructionsAt(isInline ? tableAddress + at : target(at)));
    } catch (MalformedElfException e) {
      return null;
    }
  }

  /** The word at this place in the index is a signed distance of 31 bits. */
  private long target(long at) {
    return tableAddress + at + ((int) entries.u32(at) << 1 >> 1);
  }

  private ByteRange instructionsAt(long address) {
    int first = (int) elf.at(address, Integer.BYTES).u32(0);
    if (first >= 0) {
      // A personality routine's address. Those of GCC and LLVM put a count of words after it.
      int count = elf.at(address + Integer.BYTES, Integer.BYTES).u8(Integer.BYTES - 1);
      return topBytesFirst(address + Integer.BYTES, count, 1);
    }
    return switch (first >>> 24) {
      case SHORT_FORM -> topBytesFirst(address, 0, 1);
      case LONG_FORM, LONG_FORM_WIDE_SCOPES -> topBytesFirst(address, first >>> 16 & 0xff, 2);
      default -> throw new MalformedElfException("unknown personality");
    };
  }

  private ByteRange topBytesFirst(long address, int furtherWords, int headerBytes) {
    ByteRange words = elf.at(address, (1L + furtherWords) * Integer.BYTES);
    byte[] instructions = new byte[words.size() - headerBytes];
    for (int i = 0; i < instructions.length; i++) {
      instructions[i] = (byte) words.u8((i + headerBytes) ^ (Integer.BYTES - 1));
    }
    return ByteRange.of(instructions, Integer.BYTES);
  }
}
