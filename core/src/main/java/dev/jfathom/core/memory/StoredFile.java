package dev.jfathom.core.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A file that is mapped into our own process until its bytes are garbage collected. If it is
 * truncated meanwhile, reading the lost part throws {@link InternalError}.
 *
 * @param identity null if it is not known; such a file shares nothing with any other
 */
public record StoredFile(MemorySegment bytes, long inode, @Nullable FileIdentity identity) {
  public StoredFile(MemorySegment bytes, long inode) {
    this(bytes, inode, null);
  }

  /**
   * Whether the mapping has this file's inode. Overlay file systems number their layers in the high
   * bits, which a mapping may lack.
   */
  public boolean hasInodeOf(Mapping mapping) {
    return (int) inode == (int) mapping.inode();
  }
}
