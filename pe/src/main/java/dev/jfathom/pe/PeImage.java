package dev.jfathom.pe;

import dev.jfathom.core.memory.MemoryReader;
import org.jspecify.annotations.Nullable;

/** The headers of a PE image in memory. An RVA is an offset from the start of the loaded image. */
public final class PeImage {
  public static final int DEBUG_DIRECTORY = 6;
  public static final int CLI_HEADER = 14;

  /** How the image's sections lie in memory. */
  public enum Placement {
    /** Each section is at its RVA, where a loader puts it. */
    LOADED,
    /** The file's bytes, as they are on disk. */
    FLAT
  }

  private static final int DOS_MAGIC = 0x5a4d;
  private static final int PE_OFFSET_AT = 0x3c;
  private static final int PE_MAGIC = 0x4550;
  private static final int SECTION_COUNT_AT = 6;
  private static final int OPTIONAL_SIZE_AT = 20;
  private static final int OPTIONAL_HEADER_AT = 24;
  private static final int PE32_MAGIC = 0x10b;
  private static final int DIRECTORIES_AT_IN_PE32 = 96;
  private static final int DIRECTORIES_AT = 112;
  private static final int DIRECTORY_SIZE = 8;

  // IMAGE_SECTION_HEADER
  private static final int SECTION_SIZE = 40;
  private static final int SECTION_RVA_AT = 12;
  private static final int SECTION_BYTES_AT = 16;
  private static final int SECTION_OFFSET_AT = 20;

  /** The limit of Windows's own loader. */
  private static final int MAX_SECTIONS = 96;

  /** Some bytes of an image. The address is 0 if they are absent. */
  public record Range(long address, int size) {}

  private final MemoryReader memory;
  private final long base;
  private final Placement placement;
  private final long directories;
  private final long sections;
  private final int sectionCount;

  private PeImage(MemoryReader memory, long base, long header, Placement placement) {
    this.memory = memory;
    this.base = base;
    this.placement = placement;
    long optional = header + OPTIONAL_HEADER_AT;
    directories =
        optional + (memory.u16(optional) == PE32_MAGIC ? DIRECTORIES_AT_IN_PE32 : DIRECTORIES_AT);
    sections = optional + memory.u16(header + OPTIONAL_SIZE_AT);
    sectionCount = Math.min(memory.u16(header + SECTION_COUNT_AT), MAX_SECTIONS);
  }

  /** Null if no image starts at the address. */
  public static @Nullable PeImage at(MemoryReader memory, long base, Placement placement) {
    if (memory.u16(base) != DOS_MAGIC) {
      return null;
    }
    long header = base + memory.unsigned(base + PE_OFFSET_AT, Integer.BYTES);
    return memory.s32(header) == PE_MAGIC ? new PeImage(memory, base, header, placement) : null;
  }

  public MemoryReader memory() {
    return memory;
  }

  public long base() {
    return base;
  }

  /** One of the data directories, by its number. */
  public Range directory(int index) {
    long entry = directories + (long) index * DIRECTORY_SIZE;
    return entry + DIRECTORY_SIZE <= sections ? rangeAt(entry) : new Range(0, 0);
  }

  /** The range that an RVA and a size at this address describe. */
  public Range rangeAt(long entry) {
    return new Range(addressOf(memory.s32(entry)), Math.max(0, memory.s32(entry + Integer.BYTES)));
  }

  /** 0 if the RVA is 0, or has no bytes in memory. */
  public long addressOf(int rva) {
    if (rva <= 0 || placement == Placement.LOADED) {
      return rva <= 0 ? 0 : base + rva;
    }
    for (int i = 0; i < sectionCount; i++) {
      long section = sections + (long) i * SECTION_SIZE;
      long within = (long) rva - memory.s32(section + SECTION_RVA_AT);
      if (within >= 0 && within < memory.s32(section + SECTION_BYTES_AT)) {
        return base + memory.unsigned(section + SECTION_OFFSET_AT, Integer.BYTES) + within;
      }
    }
    return 0;
  }
}
