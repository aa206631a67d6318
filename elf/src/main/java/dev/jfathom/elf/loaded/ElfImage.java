package dev.jfathom.elf.loaded;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.frame.CodeSegment;
import dev.jfathom.core.frame.FunctionAddress;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.cfi.UnwindTable;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Segment;
import dev.jfathom.elf.symbols.Binaries;
import dev.jfathom.elf.symbols.Binary;
import dev.jfathom.elf.symbols.DebugFiles;
import dev.jfathom.elf.symbols.EntryPoint;
import dev.jfathom.elf.symbols.Symbol;
import dev.jfathom.elf.symbols.Symbols;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An ELF file at its place in a process. */
final class ElfImage implements Image {
  /**
   * How many bytes from the entry point can count as entry code. The dynamic loader's, the longest
   * in use, is about 70 bytes on x86-64.
   */
  private static final int MAX_ENTRY_CODE_SIZE = 96;

  /** The function at which debuggers learn of new libraries; only a loader exports it. */
  private static final String LOADER_SYMBOL = "_dl_debug_state";

  private final Binary binary;
  private final ElfFile elf;
  private final long bias;
  private final Fingerprint fingerprint;
  private final Symbols symbols;
  private @Nullable UnwindTable frames;

  /** The bias is what the loader added to link-time addresses. */
  ElfImage(Binary binary, long bias, DebugFiles debugFiles, Binaries binaries) {
    this.binary = binary;
    elf = binary.elf();
    this.bias = bias;
    fingerprint = new Fingerprint(elf, bias);
    symbols = new Symbols(binary, debugFiles, binaries);
  }

  Fingerprint fingerprint() {
    return fingerprint;
  }

  @Override
  public boolean isReplacedIn(Memory memory) {
    return fingerprint.compareWith(memory) == Fingerprint.Verdict.DIFFERENT;
  }

  @Override
  public boolean isFromFile() {
    return elf.isStored();
  }

  @Override
  public OptionalLong addressOf(String name) {
    OptionalLong address = symbols.addressOf(name);
    return address.isPresent() ? OptionalLong.of(address.getAsLong() + bias) : address;
  }

  @Override
  public List<EntryPoint> functionsStarting(String prefix) {
    return symbols.functionsStarting(prefix).stream()
        .map(f -> new EntryPoint(f.name(), f.address() + bias, f.local(), f.indirect()))
        .toList();
  }

  @Override
  public @Nullable Symbol symbolAt(long address) {
    Symbol symbol = symbols.at(address - bias);
    if (symbol == null && elf.modeBits() != 0 && isEntryCode(address)) {
      // ARM's _start has no size.
      symbol = symbols.at(elf.entryPoint() & ~elf.modeBits());
    }
    return symbol == null
        ? null
        : new Symbol(symbol.name(), symbol.address() + bias, symbol.pltEntry());
  }

  @Override
  public @Nullable UnwindRule ruleAt(long address, Architecture architecture) {
    return frames().ruleAt(address - bias, architecture);
  }

  @Override
  public OptionalLong functionStart(long address) {
    OptionalLong start = frames().functionStart(address - bias);
    return start.isPresent() ? OptionalLong.of(start.getAsLong() + bias) : start;
  }

  @Override
  public FunctionAddress locate(long start) {
    long linked = (start & ~elf.modeBits()) - bias;
    for (Segment segment : elf.segments()) {
      if (start != 0 && segment.isCode() && segment.loads(linked)) {
        long end = segment.address() + segment.fileSize();
        return new FunctionAddress(
            new CodeSegment(fingerprint.buildId(), segment.address(), end, segment.offset()),
            linked);
      }
    }
    return FunctionAddress.somewhereIn(fingerprint.buildId());
  }

  @Override
  public boolean isSignalTrampoline(long address) {
    return frames().isSignalTrampoline(address - bias);
  }

  @Override
  public boolean isEntryCode(long address) {
    long entry = elf.entryPoint() & ~elf.modeBits();
    long linked = address - bias;
    if (linked < entry
        || linked - entry >= MAX_ENTRY_CODE_SIZE
        || frames().describesAny(entry, linked)) {
      return false;
    }
    // Linkers give libraries an entry point too, which is just the first of their functions.
    if (!elf.isProgram() && symbols.exportedAddressOf(LOADER_SYMBOL).isEmpty()) {
      return false;
    }
    Symbol symbol = symbols.at(linked);
    return symbol == null || symbol.address() == elf.entryPoint();
  }

  private UnwindTable frames() {
    if (frames == null) {
      frames = UnwindTable.of(elf, binary.ehFrame(), symbols::debugFile);
    }
    return frames;
  }
}
