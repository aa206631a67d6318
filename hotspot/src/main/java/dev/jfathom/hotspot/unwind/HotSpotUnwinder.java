package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.cache.CacheValidator;
import dev.jfathom.hotspot.cache.ReuseWatch;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.code.StubNames;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.lock.LockObjects;
import dev.jfathom.hotspot.meta.Methods;
import org.jspecify.annotations.Nullable;

/** Unwinds all code that the VM generated: the interpreter, compiled methods and stubs. */
public final class HotSpotUnwinder implements FrameUnwinder {
  private final CacheValidator validator;
  private final CodeCache codeCache;
  private final Sites sites;
  private final FrameConventions conventions;
  private final VmLayout vm;
  private @Nullable FrameMonitors frameMonitors;

  /**
   * Reads nothing but the code heaps' bounds until the first walk.
   *
   * @param endAtJavaRoot whether a thread's first Java frame counts as its root
   */
  public HotSpotUnwinder(
      Architecture architecture,
      MemoryReader memory,
      VmLayout vm,
      ReuseWatch reuse,
      FrameTable frames,
      boolean endAtJavaRoot) {
    validator = new CacheValidator(memory, reuse, vm.releaseAddress());
    Methods methods = new Methods(memory, vm.metadata(), validator);
    codeCache = new CodeCache(memory, vm, validator, methods);
    this.vm = vm;
    conventions = FrameConventions.of(architecture, vm.javaVersion());
    sites =
        new Sites(
            vm,
            codeCache,
            new StubNames(memory, vm.code(), codeCache),
            methods,
            validator,
            new Tracing(architecture, conventions, memory, architecture.newTracer()),
            frames,
            endAtJavaRoot);
  }

  /** Every call must pass the same objects. */
  public FrameMonitors frameMonitors(LockObjects locks) {
    if (frameMonitors == null) {
      frameMonitors = new FrameMonitors(sites, codeCache, conventions, vm.metadata(), locks);
    }
    return frameMonitors;
  }

  @Override
  public boolean claims(long pc) {
    return codeCache.contains(pc);
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    if (conventions.knownOnlyAtCalls() && !cursor.atReturnAddress()) {
      return StopReason.UNSUPPORTED;
    }
    validator.walking(cursor.snapshot().timeNanos());
    int rejections = validator.rejections();
    Site site = sites.at(cursor.frame().pc(), cursor.atReturnAddress());
    StopReason reason = site == null ? StopReason.STALE_CODE : site.step(cursor);
    if (reason == StopReason.NO_CALLER && validator.rejections() != rejections) {
      // The caller was found but may be stale. Scanning for another one would skip it.
      reason = StopReason.STALE_CODE;
    }
    boolean missedSomething = reason == StopReason.STALE_CODE || reason == StopReason.NO_CALLER;
    return missedSomething && validator.targetIsGone() ? StopReason.TARGET_EXITED : reason;
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    validator.walking(snapshot.timeNanos());
    Site site = sites.at(candidate.pc(), true);
    return site != null && site.canBeCaller(candidate, snapshot);
  }

  @Override
  public void targetAdvanced() {
    validator.targetAdvanced();
  }

  @Override
  public boolean confirmCaches() {
    return validator.confirm();
  }
}
