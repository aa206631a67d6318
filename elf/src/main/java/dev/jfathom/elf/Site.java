package dev.jfathom.elf;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.elf.cfi.UnwindRule;
import org.jspecify.annotations.Nullable;

/** What has been decided about one pc, either a sampled one or a return address. */
final class Site {
  static final int UNNAMED = -1;

  final NativeModule module;
  final @Nullable Image image;
  final @Nullable UnwindRule rule;
  final boolean isEntryCode;

  // Filled in when first asked for: a scan's candidates need no name, most callers no check.
  int frameId = UNNAMED;
  @Nullable Boolean followsCall;
  CallerRule @Nullable [] candidates;
  @Nullable Long framePointer;

  Site(NativeModule module, @Nullable Image image, @Nullable UnwindRule rule, boolean isEntryCode) {
    this.module = module;
    this.image = image;
    this.rule = rule;
    this.isEntryCode = isEntryCode;
  }

  boolean isSignalTrampoline() {
    return rule != null && rule.isSignalFrame();
  }
}
