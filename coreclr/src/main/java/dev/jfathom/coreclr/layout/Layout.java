package dev.jfathom.coreclr.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AddressSpace;
import java.util.Map;
import java.util.OptionalLong;

/** The offsets, sizes and globals of one running runtime, by the contract descriptor's names. */
public final class Layout {
  /** In place of the offset of a field that this release lacks or does not describe. */
  public static final int ABSENT = -1;

  private static final int OLDEST_RELEASE = 8;
  private static final int MAX_OFFSET = 1 << 16;

  private final Release release;
  private final Map<String, Long> values;

  private Layout(Release release, Map<String, Long> values) {
    this.release = release;
    this.values = values;
  }

  /**
   * Reads the layout, which is complete only once the runtime has started.
   *
   * @throws SetupException if the runtime is not supported
   */
  public static Layout read(AddressSpace process, MemoryReader memory) {
    long globals = process.library().addressOf(ReleaseTables.GLOBALS_SYMBOL).orElse(0);
    Release release =
        Release.below(process.memory(), globals)
            .orElseThrow(() -> new SetupException("the version of this .NET cannot be read"));
    if (release.major() < OLDEST_RELEASE) {
      throw new SetupException(release + " is not supported: use .NET 8 or later");
    }
    if (!process.architecture().equals(X86_64.INSTANCE)) {
      throw new SetupException(release + " is supported only on x86-64");
    }
    Map<String, Long> values = ReleaseTables.of(release.major(), memory, globals);
    OptionalLong descriptor = process.library().addressOf(ContractDescriptor.SYMBOL);
    if (descriptor.isPresent()) {
      try {
        values.putAll(ContractDescriptor.read(memory, descriptor.getAsLong()));
      } catch (SetupException cause) {
        throw unsupported(release, String.valueOf(cause.getMessage()));
      }
    }
    return new Layout(release, values);
  }

  public Release release() {
    return release;
  }

  /**
   * A global's address, or a constant.
   *
   * @throws SetupException if it is not known
   */
  public long value(String name) {
    Long value = values.get(name);
    if (value == null) {
      throw unsupported("it does not describe " + name);
    }
    return value;
  }

  /**
   * An offset or a size.
   *
   * @throws SetupException if it is not known
   */
  public int offset(String name) {
    long value = value(name);
    if (value < 0 || value > MAX_OFFSET) {
      throw unsupported("it gives " + value + " for " + name);
    }
    return (int) value;
  }

  /** An offset, or {@link #ABSENT}. */
  public int optional(String name) {
    return has(name) ? offset(name) : ABSENT;
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public SetupException unsupported(String cause) {
    return unsupported(release, cause);
  }

  private static SetupException unsupported(Release release, String cause) {
    return new SetupException(
        "this build of " + release + " is not supported, since " + cause + ": try a newer jfathom");
  }
}
