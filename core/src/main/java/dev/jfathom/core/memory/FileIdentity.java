package dev.jfathom.core.memory;

import org.jspecify.annotations.Nullable;

/**
 * One version of one file, as the kernel reports it for an open descriptor. Unlike a path or a
 * build id, it cannot be forged by a process. The inode is not reused while the file is mapped.
 *
 * @param changedNanos the inode's change time, which differs after the file is rewritten in place
 */
public record FileIdentity(long device, long inode, long size, long changedNanos) {
  // Handwritten because the first call of a record's generated method takes many milliseconds, and
  // a launched JVM must be found sooner than that.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileIdentity file
        && device == file.device
        && inode == file.inode
        && size == file.size
        && changedNanos == file.changedNanos;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(31 * device + inode);
  }
}
