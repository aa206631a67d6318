package dev.jfathom.elf.symbols;

import dev.jfathom.core.memory.FileIdentity;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.elf.file.ElfFile;
import java.util.LinkedHashMap;

/**
 * Lets processes that map the same file share its indexes. One thread must use it and all that it
 * has returned.
 *
 * <p>The key is the file's {@link FileIdentity} and never its build id. Any process can put another
 * binary's build id into a file of its own, and would then supply the names and unwind tables of
 * every process that maps the real one. For the same reason each process finds its own debug files.
 */
public final class Binaries {
  /**
   * The most files that are kept. Beyond it the least recently opened one is dropped, but processes
   * that use it keep their reference.
   */
  private static final int MAX_FILES = 256;

  private final LinkedHashMap<FileIdentity, Binary> byFile = new LinkedHashMap<>();

  /**
   * The same object for each opening of the same file.
   *
   * @throws dev.jfathom.elf.file.MalformedElfException if it is no ELF file
   */
  public Binary of(StoredFile file) {
    FileIdentity identity = file.identity();
    Binary known = identity == null ? null : byFile.get(identity);
    Binary binary = known != null ? known : new Binary(ElfFile.of(file.bytes()));
    if (identity != null) {
      byFile.putLast(identity, binary);
      if (byFile.size() > MAX_FILES) {
        byFile.pollFirstEntry();
      }
    }
    return binary;
  }
}
