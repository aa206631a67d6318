package dev.jfathom.elf;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.loaded.Image;
import dev.jfathom.elf.loaded.NativeModule;
import org.jspecify.annotations.Nullable;

/** The cached unwind rule and name for one pc, either a sampled one or a return address. */
final class Site {
  static final int UNNAMED = -1;

  final NativeModule module;

  /** An address within the frame's current instruction. */
  final long address;

  final @Nullable Image image;
  final @Nullable UnwindRule rule;
  final boolean isRoot;

  // These are filled in lazily: a scan's candidates need no name, and most callers need no check.
  int frameId = UNNAMED;
  @Nullable Boolean followsCall;
  CallerRule @Nullable [] candidates;
  @Nullable Long framePointer;

  /**
   * Caches {@link LinkFinder}'s results. Maps a return address on the stack to the return address
   * of the call that leads to this site's function, or to 0.
   */
  @Nullable LongLongHashMap callsByReturnAddress;

  Site(
      NativeModule module,
      long address,
      @Nullable Image image,
      @Nullable UnwindRule rule,
      boolean isRoot) {
    this.module = module;
    this.address = address;
    this.image = image;
    this.rule = rule;
    this.isRoot = isRoot;
  }

  /** The start of the function according to the unwind table; 0 if unknown. */
  long functionStart() {
    return image == null ? 0 : image.functionStart(address).orElse(0);
  }

  boolean isSignalTrampoline() {
    return rule != null && rule.isSignalFrame();
  }
}
