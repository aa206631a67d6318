package dev.jfathom.hotspot.layout;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.runtime.LibrarySymbols;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layouts that a walk does not need. Each is looked up when asked for, with a {@link
 * SetupException} if a name is missing.
 */
public final class LateLayouts {
  private final VmStructs structs;
  private final LibrarySymbols symbols;
  private final int javaVersion;

  LateLayouts(VmStructs structs, LibrarySymbols symbols, int javaVersion) {
    this.javaVersion = javaVersion;
    this.structs = structs;
    this.symbols = symbols;
  }

  public StateLayout states() {
    return new StateLayout(structs, symbols, javaVersion);
  }

  public Optional<AllocationLayout> allocation() {
    return AllocationLayout.find(structs, symbols);
  }

  public Optional<ContinuationLayout> continuations() {
    return ContinuationLayout.find(structs);
  }

  public LoaderLayout loaders() {
    return LoaderLayout.find(structs);
  }

  /** Null in a VM that has no sweeper. */
  public @Nullable SweeperLayout sweeper() {
    return SweeperLayout.find(structs);
  }

  public Optional<ZgcLayout> zgc(boolean generational) {
    return ZgcLayout.find(structs, generational);
  }
}
