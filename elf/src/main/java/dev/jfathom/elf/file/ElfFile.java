package dev.jfathom.elf.file;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.memory.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The headers of an ELF32 or ELF64 file, and access to the tables that they point at. Addresses are
 * link-time addresses. Inconsistent data throws {@link MalformedElfException}.
 */
public final class ElfFile {
  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};
  private static final int EI_CLASS = 4;
  private static final int EI_DATA = 5;
  private static final int EI_NIDENT = 16;
  private static final int CLASS_32 = 1;
  private static final int CLASS_64 = 2;
  private static final int DATA_LITTLE_ENDIAN = 1;
  private static final int ET_EXEC = 2;
  private static final int ET_CORE = 4;

  /** The value of e_phnum when the number of segments does not fit in its 16 bits. */
  private static final int PN_XNUM = 0xffff;

  private static final int MAX_SEGMENTS = 1 << 20;
  private static final int MAX_HEADER_SIZE = 64;
  private static final int MAX_SECTION_NAME = 32;

  private record HeaderTable(long offset, int entrySize, int count) {}

  private final Content content;
  private final int wordSize;
  private final int type;
  private final int machine;
  private final long entryPoint;
  private final HeaderTable segmentTable;
  private final HeaderTable sectionTable;
  private final int sectionNamesIndex;
  private final List<Segment> segments = new ArrayList<>();
  private @Nullable List<Section> sections;

  private ElfFile(Content content) {
    this.content = content;
    wordSize = wordSizeOf(new ByteRange(content.read(0, EI_NIDENT), Integer.BYTES));
    ByteReader in = new ByteReader(read(0, MAX_HEADER_SIZE), EI_NIDENT);
    type = in.u16();
    machine = in.u16();
    in.skip(Integer.BYTES); // e_version
    entryPoint = in.word();
    long segmentsOffset = in.word();
    long sectionsOffset = in.word();
    in.skip(Integer.BYTES + Short.BYTES); // e_flags, e_ehsize
    int segmentSize = in.u16();
    int segmentCount = in.u16();
    if (segmentCount == PN_XNUM && isCore()) {
      segmentCount = extendedCount(segmentsOffset, segmentSize, sectionsOffset);
    }
    segmentTable = new HeaderTable(segmentsOffset, segmentSize, segmentCount);
    sectionTable = new HeaderTable(sectionsOffset, in.u16(), in.u16());
    sectionNamesIndex = in.u16();
    ByteRange table = read(segmentTable);
    for (long i = 0; i < segmentTable.count(); i++) {
      segments.add(Segment.read(new ByteReader(table, i * segmentTable.entrySize())));
    }
  }

  /** Maps a file until the result is garbage collected. See {@link #bytesOf}. */
  public static ElfFile map(Path path) throws IOException {
    return of(bytesOf(path, Arena.ofAuto()));
  }

  /**
   * Maps a file of any kind. If it is truncated meanwhile, reading the lost part throws {@link
   * InternalError}.
   */
  public static MemorySegment bytesOf(Path path, Arena arena) throws IOException {
    // Opening a FIFO would block, and opening a device can have effects.
    if (!Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    try (FileChannel file = FileChannel.open(path)) {
      return file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
    }
  }

  public static ElfFile of(byte[] file) {
    return of(MemorySegment.ofArray(file));
  }

  public static ElfFile of(MemorySegment file) {
    return new ElfFile(new Content.Stored(file));
  }

  /** An image in a process. It has segments, but no sections. */
  public static ElfFile loadedAt(Memory memory, long headerAddress) {
    return new ElfFile(new Content.Loaded(memory, headerAddress));
  }

  public int wordSize() {
    return wordSize;
  }

  /** The CPU, as {@code e_machine} numbers it. */
  public int machine() {
    return machine;
  }

  /**
   * The address bits that select an instruction set ({@link Architecture#modeBits()}). The entry
   * point and the symbols include them.
   */
  public long modeBits() {
    Architecture cpu = Architectures.ofElf(machine, wordSize).orElse(null);
    return cpu == null ? 0 : cpu.modeBits();
  }

  public long entryPoint() {
    return entryPoint;
  }

  /** Whether the file is meant to be run. */
  public boolean isProgram() {
    return type == ET_EXEC || segment(Segment.INTERP) != null;
  }

  public boolean isCore() {
    return type == ET_CORE;
  }

  public boolean isStored() {
    return content instanceof Content.Stored;
  }

  /** The start of the file, through the program headers but no longer than the limit. */
  public ByteRange headers(int limit) {
    long end = segmentTable.offset() + (long) segmentTable.count() * segmentTable.entrySize();
    return read(0, Math.min(end, limit));
  }

  /** The address at which the ELF header is loaded. */
  public long headerAddress() {
    Segment first = segment(Segment.LOAD);
    if (first == null) {
      throw new MalformedElfException("no loadable segment");
    }
    return first.address() - first.offset();
  }

  public List<Segment> segments() {
    return segments;
  }

  public @Nullable Segment segment(long type) {
    for (Segment segment : segments) {
      if (segment.type() == type) {
        return segment;
      }
    }
    return null;
  }

  /** Empty if the section headers are missing or damaged: a program runs without them. */
  public List<Section> sections() {
    if (sections == null) {
      try {
        sections = isStored() ? readSections() : List.of();
      } catch (MalformedElfException e) {
        sections = List.of();
      }
    }
    return sections;
  }

  /** The section of this name, if its content is in the file. */
  public @Nullable Section section(String name) {
    for (Section section : sections()) {
      if (section.name().equals(name) && section.type() != Section.NOBITS) {
        return section;
      }
    }
    return null;
  }

  public Section linkedFrom(Section section) {
    if (section.link() >= sections().size()) {
      throw new MalformedElfException("a link to a section that does not exist");
    }
    return sections().get((int) section.link());
  }

  public ByteRange bytes(Section section) {
    return read(section.offset(), section.size());
  }

  /** The first bytes of a segment, no more than the limit. */
  public ByteRange start(Segment segment, long limit) {
    long size = Math.min(segment.fileSize(), limit);
    return isStored() ? read(segment.offset(), size) : at(segment.address(), size);
  }

  public ByteRange at(long address, long size) {
    Segment segment = loaderOf(address);
    return read(
        isStored() ? segment.offset() + address - segment.address() : address - headerAddress(),
        size);
  }

  /** The bytes from an address to the end of its segment, for a table of unstated size. */
  public ByteRange from(long address) {
    Segment segment = loaderOf(address);
    return at(address, segment.address() + segment.fileSize() - address);
  }

  /** The link-time address for a pointer in the dynamic section, which loaders may relocate. */
  public long unrelocated(long pointer) {
    if (content instanceof Content.Loaded loaded) {
      long address = pointer - loaded.headerAddress() + headerAddress();
      for (Segment segment : segments) {
        if (segment.loads(address)) {
          return address;
        }
      }
    }
    return pointer;
  }

  /**
   * The number of segments where it does not fit in e_phnum. It is kept in the first section
   * header. That is at the end of a core, so it may have been cut off; but the kernel puts the
   * first segment's content right after the table.
   */
  private int extendedCount(long tableOffset, int entrySize, long sectionsOffset) {
    long count;
    try {
      long infoOffset = 3L * Integer.BYTES + 4L * wordSize;
      count = read(sectionsOffset + infoOffset, Integer.BYTES).u32(0);
    } catch (MalformedElfException cutOff) {
      Segment first = Segment.read(new ByteReader(read(tableOffset, entrySize), 0));
      count = first.offset() < 0 ? 0 : (first.offset() - tableOffset) / entrySize;
    }
    if (count < 0 || count > MAX_SEGMENTS) {
      throw new MalformedElfException("more than " + MAX_SEGMENTS + " segments");
    }
    return (int) count;
  }

  private Segment loaderOf(long address) {
    for (Segment segment : segments) {
      if (segment.loads(address)) {
        return segment;
      }
    }
    throw new MalformedElfException("an address outside every segment");
  }

  private List<Section> readSections() {
    ByteRange table = read(sectionTable);
    long entrySize = sectionTable.entrySize();
    ByteRange names = bytes(Section.read(new ByteReader(table, sectionNamesIndex * entrySize), ""));
    List<Section> found = new ArrayList<>();
    for (long at = 0; at < table.size(); at += entrySize) {
      String name = names.string(table.u32(at), MAX_SECTION_NAME);
      found.add(Section.read(new ByteReader(table, at), name));
    }
    return found;
  }

  private ByteRange read(HeaderTable table) {
    return read(table.offset(), (long) table.count() * table.entrySize());
  }

  private ByteRange read(long offset, long size) {
    return new ByteRange(content.read(offset, size), wordSize);
  }

  private static int wordSizeOf(ByteRange identity) {
    if (!identity.matches(0, MAGIC) || identity.u8(EI_DATA) != DATA_LITTLE_ENDIAN) {
      throw new MalformedElfException("not a little-endian ELF file");
    }
    return switch (identity.u8(EI_CLASS)) {
      case CLASS_32 -> Integer.BYTES;
      case CLASS_64 -> Long.BYTES;
      default -> throw new MalformedElfException("neither ELF32 nor ELF64");
    };
  }
}
