package dev.jfathom.elf.cfi;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.elf.file.ByteRange;
import dev.jfathom.elf.file.ByteReader;
import dev.jfathom.elf.file.CompressedSection;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import dev.jfathom.elf.file.Segment;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The table in {@code .eh_frame}, or in {@code .debug_frame}, which has nearly the same form. */
public final class EhFrame implements UnwindTable {
  static final String DEBUG_SECTION = ".debug_frame";

  private static final int HEADER_VERSION = 1;

  private final ByteRange frames;
  private final long framesAddress;
  private final FdeIndex index;
  private final Entry.Form form;

  private EhFrame(ByteRange frames, long framesAddress, FdeIndex index, Entry.Form form) {
    this.frames = frames;
    this.framesAddress = framesAddress;
    this.index = index;
    this.form = form;
  }

  public static EhFrame of(ElfFile elf) {
    Segment header = elf.segment(Segment.GNU_EH_FRAME);
    EhFrame table = header == null ? null : fromHeader(elf, header);
    if (table == null) {
      table = fromSection(elf);
    }
    return table != null ? table : scanned(ByteRange.of(new byte[0], elf.wordSize()), 0);
  }

  static EhFrame ofDebugFrame(ElfFile elf) {
    Section section = elf.section(DEBUG_SECTION);
    ByteRange frames = ByteRange.of(new byte[0], elf.wordSize());
    try {
      frames = section == null ? frames : CompressedSection.contentOf(elf, section);
    } catch (MalformedElfException e) {
      // The table stays empty.
    }
    return scanned(frames, 0, Entry.Form.DEBUG_FRAME);
  }

  @Override
  public @Nullable UnwindRule ruleAt(long address, Architecture architecture) {
    Fde fde = fdeAt(address);
    try {
      return fde == null
          ? null
          : new CfaProgram(frames, framesAddress, fde, architecture).run(address);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  @Override
  public OptionalLong functionStart(long address) {
    Fde fde = fdeAt(address);
    return fde == null ? OptionalLong.empty() : OptionalLong.of(fde.start());
  }

  @Override
  public boolean isSignalTrampoline(long address) {
    Fde fde = fdeAt(address);
    return fde != null && fde.cie().signalFrame();
  }

  @Override
  public boolean describesAny(long first, long last) {
    return fdeAt(first) != null || index.floor(first) != index.floor(last);
  }

  private @Nullable Fde fdeAt(long address) {
    try {
      int found = index.floor(address);
      if (found < 0) {
        return null;
      }
      Fde fde = Fde.read(frames, framesAddress, Entry.read(frames, index.position(found), form));
      return fde.covers(address) ? fde : null;
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private static @Nullable EhFrame fromHeader(ElfFile elf, Segment header) {
    try {
      ByteReader in = new ByteReader(elf.at(header.address(), header.fileSize()), 0);
      if (in.u8() != HEADER_VERSION) {
        return null;
      }
      int addressEncoding = in.u8();
      int countEncoding = in.u8();
      int tableEncoding = in.u8();
      long address = PointerEncoding.address(in, addressEncoding, header.address());
      if (tableEncoding != FdeIndex.Linked.ENCODING) {
        return scanned(elf.from(address), address);
      }
      long count = PointerEncoding.number(in, countEncoding);
      ByteRange pairs = in.take(count * FdeIndex.Linked.PAIR_SIZE);
      return new EhFrame(
          elf.from(address),
          address,
          new FdeIndex.Linked(pairs, header.address(), address),
          Entry.Form.EH_FRAME);
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private static @Nullable EhFrame fromSection(ElfFile elf) {
    Section section = elf.section(".eh_frame");
    try {
      return section == null ? null : scanned(elf.bytes(section), section.address());
    } catch (MalformedElfException e) {
      return null;
    }
  }

  private static EhFrame scanned(ByteRange frames, long address) {
    return scanned(frames, address, Entry.Form.EH_FRAME);
  }

  private static EhFrame scanned(ByteRange frames, long address, Entry.Form form) {
    return new EhFrame(frames, address, new FdeIndex.Scanned(frames, address, form), form);
  }
}
