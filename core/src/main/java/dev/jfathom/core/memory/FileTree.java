package dev.jfathom.core.memory;

import java.util.Optional;

/** The files under some root folder. */
public interface FileTree {
  /** The regular file at a path from that root; empty if there is none that can be read. */
  Optional<StoredFile> map(String path);
}
