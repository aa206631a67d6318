package dev.jfathom.core.memory;

import java.lang.foreign.MemorySegment;

/**
 * A file that is mapped into our own process until its bytes are garbage. If it is truncated
 * meanwhile, reading the lost part throws {@link InternalError}.
 */
public record StoredFile(MemorySegment bytes, long inode) {
  /** Overlay file systems number their layers in the high bits, which a mapping may lack. */
  public boolean hasInodeOf(Mapping mapping) {
    return (int) inode == (int) mapping.inode();
  }
}
