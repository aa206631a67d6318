package dev.jfathom.core.runtime;

import dev.jfathom.core.memory.Memory;
import java.util.Optional;

/** What a runtime may ask about the files that its process has mapped. */
public interface ProcessFileView {
  /** The name of the file whose code is mapped at an address; empty if there is none. */
  String withCodeAt(long address);

  /**
   * A file in the same folder as the one that is mapped at an address, with its bytes from address
   * 0 on. It is for debug information, so a walk must be right without it.
   */
  Optional<Memory> beside(long address, String fileName);
}
