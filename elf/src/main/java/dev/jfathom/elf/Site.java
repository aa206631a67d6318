package dev.jfathom.elf;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.loaded.Image;
import dev.jfathom.elf.loaded.NativeModule;
import org.jspecify.annotations.Nullable;

/** What has been decided about one pc, either a sampled one or a return address. */
final class Site {
  static final int UNNAMED = -1;

  final NativeModule module;

  /** Within the instruction that the frame is at. */
  final long address;

  final @Nullable Image image;
  final @Nullable UnwindRule rule;
  final boolean isRoot;

  // Filled in when first asked for: a scan's candidates need no name, most callers no check.
  int frameId = UNNAMED;
  @Nullable Boolean followsCall;
  CallerRule @Nullable [] candidates;
  @Nullable Long framePointer;

  /** See {@link LinkFinder}: for return addresses seen above this pc, the call of it, or 0. */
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

  /** 0 if no unwind table says. */
  long functionStart() {
    return image == null ? 0 : image.functionStart(address).orElse(0);
  }

  boolean isSignalTrampoline() {
    return rule != null && rule.isSignalFrame();
  }
}
