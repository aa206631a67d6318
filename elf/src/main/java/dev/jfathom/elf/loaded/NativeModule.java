package dev.jfathom.elf.loaded;

import dev.jfathom.core.memory.Mapping;
import dev.jfathom.elf.symbols.EntryPoint;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A program, a library or the vDSO in a process. Its file is opened on first use. */
public final class NativeModule {
  private final ImageFinder finder;
  private final String fileName;
  private Mapping code;
  private List<Mapping> siblings;
  private boolean opened;
  private @Nullable Image image;

  NativeModule(ImageFinder finder, Mapping code, List<Mapping> siblings) {
    this.finder = finder;
    this.code = code;
    this.siblings = siblings;
    fileName = code.fileName();
  }

  /** The name without its directory, as {@code libjvm.so} or {@code [vdso]}. */
  public String fileName() {
    return fileName;
  }

  /**
   * The run-time address of a function or variable. An exported one is found by hashing; any other
   * name costs a pass through the symbol tables. While the loader is at work on the module, the
   * memory at that address may not be mapped or relocated yet.
   */
  public OptionalLong addressOf(String mangledSymbol) {
    try {
      Image found = image();
      return found == null ? OptionalLong.empty() : found.addressOf(mangledSymbol);
    } catch (InternalError truncatedWhileMapped) {
      return OptionalLong.empty();
    }
  }

  /**
   * The functions whose mangled names have this prefix, with run-time addresses. May have
   * duplicates.
   */
  public List<EntryPoint> functionsStarting(String prefix) {
    try {
      Image found = image();
      return found == null ? List.of() : found.functionsStarting(prefix);
    } catch (InternalError truncatedWhileMapped) {
      return List.of();
    }
  }

  /** Null if what is mapped is no ELF file, or cannot be read. */
  public @Nullable Image image() {
    if (!opened) {
      opened = true;
      image = finder.find(code, siblings);
    }
    return image;
  }

  /** Whether {@link #image()} would give this answer again. */
  public boolean stillHas(@Nullable Image earlier) {
    return opened && Objects.equals(image, earlier);
  }

  /** Whether this mapping shows the same file at the same place. */
  boolean owns(Mapping mapping) {
    return mapping.inode() == code.inode()
        && mapping.start() - mapping.fileOffset() == code.start() - code.fileOffset()
        && mapping.fileName().equals(fileName);
  }

  /** Takes the mappings from a refresh, and returns whether what was read before is still valid. */
  boolean update(Mapping newCode, List<Mapping> newSiblings) {
    // If no file matched earlier, the loader may not have finished mapping it. Also, a new file can
    // get the same inode, name and address as the one that it replaces.
    boolean mayFitNow = opened && (image == null || !image.isFromFile()) && !same(newSiblings);
    boolean replaced = image != null && image.isReplacedIn(finder.memory());
    code = newCode;
    siblings = newSiblings;
    if (mayFitNow || replaced) {
      opened = false;
      image = null;
      return false;
    }
    return true;
  }

  /**
   * Compares field by field, because the first call of a record's equals takes many milliseconds.
   */
  private boolean same(List<Mapping> others) {
    boolean same = others.size() == siblings.size();
    for (int i = 0; same && i < others.size(); i++) {
      Mapping before = siblings.get(i);
      Mapping now = others.get(i);
      same =
          before.start() == now.start()
              && before.end() == now.end()
              && before.fileOffset() == now.fileOffset();
    }
    return same;
  }
}
