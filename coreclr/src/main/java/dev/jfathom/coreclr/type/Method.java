package dev.jfathom.coreclr.type;

import dev.jfathom.core.frame.Routine;
import org.jspecify.annotations.Nullable;

/**
 * A method with its name.
 *
 * @param assembly null for a dynamic method, which has no metadata
 * @param row in the assembly's metadata
 */
public record Method(Routine routine, @Nullable Assembly assembly, int row) {
  /** Whether the runtime has made it up, as it does for calls to and from native code. */
  public boolean isStub() {
    return assembly == null && routine.name().startsWith("IL_STUB_");
  }
}
