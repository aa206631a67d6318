package dev.jfathom.it.fuzz;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.core.walk.WalkedStack;
import dev.jfathom.core.walk.Walker;
import dev.jfathom.elf.NativeUnwinder;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.MalformedElfException;
import dev.jfathom.elf.file.Section;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.loaded.NativeModule;
import dev.jfathom.elf.symbols.Binaries;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;

/** A process that has mapped a whole file as code. The file is also its own debug file. */
final class MappedLibrary implements ImageSource, Memory {
  private static final long START = 0x4000_0000;
  private static final long STACK = 0x1000;
  private static final int STACK_SIZE = 256;
  private static final int WALKS = 64;

  /** Ends a walk that has left the library, where a search of the stack would take most time. */
  private static final class AnyOtherCode implements FrameUnwinder {
    @Override
    public boolean claims(long pc) {
      return true;
    }

    @Override
    public StopReason step(Cursor cursor) {
      return StopReason.ROOT;
    }

    @Override
    public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
      return true;
    }
  }

  private final byte[] bytes;
  private final List<StoredFile> stored;

  /** A file that is not on disk is read from the process's memory. */
  MappedLibrary(byte[] bytes, boolean isOnDisk) {
    this.bytes = bytes;
    stored = isOnDisk ? List.of(new StoredFile(MemorySegment.ofArray(bytes), 1)) : List.of();
  }

  /** Looks up symbols and walks from all over the code. True if a known function was named. */
  boolean exercise() {
    Architecture architecture;
    Section text;
    try {
      ElfFile elf = ElfFile.of(bytes);
      architecture =
          Architectures.ofElf(elf.machine(), elf.wordSize()).orElse(Architectures.host());
      text = elf.section(".text");
    } catch (MalformedElfException e) {
      architecture = Architectures.host();
      text = null;
    }
    NativeCode code = new NativeCode(architecture, this, this, new Binaries());
    for (NativeModule module : code.modules()) {
      module.addressOf("exported_data");
      module.addressOf("absent");
      module.functionsStarting("large");
    }
    // The procedure linkage table comes just before the text.
    long first = text == null ? 0 : text.offset() - WALKS;
    long size = text == null ? bytes.length : text.size() + WALKS;
    boolean isNamed = walk(architecture, code, first, Math.max(1, size / WALKS));
    code.refresh();
    return isNamed;
  }

  private static boolean walk(Architecture architecture, NativeCode code, long first, long stride) {
    FrameTable frames = new FrameTable();
    Walker walker =
        new Walker(
            architecture, frames, List.of(new NativeUnwinder(code, frames), new AnyOtherCode()));
    StackSnapshot snapshot = new StackSnapshot(architecture);
    new SplittableRandom(0).nextBytes(snapshot.prepareStack(STACK, STACK_SIZE));
    boolean isNamed = false;
    for (int i = 0; i <= WALKS; i++) {
      for (int register = 0; register < architecture.registerCount(); register++) {
        snapshot.registers().set(register, STACK + 2 * Long.BYTES);
      }
      snapshot.registers().setSp(STACK);
      snapshot.registers().setPc(START + first + i * stride);
      WalkedStack walked = walker.walk(snapshot);
      isNamed |=
          walked.depth() > 0
              && frames.get(walked.frame(0)).routine().name().equals(Libraries.FUNCTION);
    }
    return isNamed;
  }

  @Override
  public List<Mapping> mappings() {
    return List.of(new Mapping(START, START + Math.max(1, bytes.length), true, 0, 1, "/lib.so"));
  }

  @Override
  public List<StoredFile> candidates(Mapping mapping) {
    return stored;
  }

  @Override
  public List<FileTree> debugRoots() {
    return List.of(_ -> stored.stream().findAny());
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    if (address < START || address >= START + bytes.length) {
      return 0;
    }
    int count = (int) Math.min(length, START + bytes.length - address);
    System.arraycopy(bytes, (int) (address - START), into, offset, count);
    return count;
  }
}
