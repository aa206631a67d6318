package dev.jfathom.core.memory;

/**
 * One range of a process's address space.
 *
 * @param end the first address past the range
 * @param inode 0 where no file backs the range
 * @param path as the target sees it, or a name such as {@code [vdso]}; empty for anonymous memory
 */
public record Mapping(
    long start, long end, boolean executable, long fileOffset, long inode, String path) {
  public static final String VDSO = "[vdso]";

  /** Is reported in place of mapping events that may have been lost. */
  public static final Mapping UNKNOWN = new Mapping(0, 0, true, 0, 0, "?");

  /** As {@code libjvm.so} or {@code [vdso]}. */
  public String fileName() {
    return KernelPaths.fileName(path);
  }

  public boolean overlaps(Mapping other) {
    return start < other.end && other.start < end;
  }

  public boolean contains(long address) {
    return address >= start && address < end;
  }
}
