package dev.jfathom.hotspot.unwind;

import com.carrotsearch.hppc.BitMixer;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.hotspot.cache.CacheGuard;
import dev.jfathom.hotspot.cache.CacheValidator;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.code.StubNames;
import dev.jfathom.hotspot.inlining.Inlining;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.Methods;
import org.jspecify.annotations.Nullable;

/** Makes the site for a pc, and keeps a fixed number of them. */
final class Sites {
  /**
   * The size of the table for return addresses. They recur in every walk, while most sampled pcs
   * are seen once, so the two have separate tables and the second kind does not push out the first.
   */
  private static final int RETURN_SLOTS = 1 << 15;

  private static final int SAMPLED_SLOTS = 1 << 13;

  private record Entry(long pc, CacheGuard guard, Site site) {}

  private final @Nullable Entry[] returnSites = new Entry[RETURN_SLOTS];
  private final @Nullable Entry[] sampledSites = new Entry[SAMPLED_SLOTS];
  private final VmLayout vm;
  private final CodeCache codeCache;
  private final CacheValidator validator;
  private final Tracing tracing;
  private final InterpreterSites interpreterSites;
  private final CompiledSites compiledSites;
  private final StubSites stubSites;
  private final ContinuationSites continuationSites;
  private final boolean endAtJavaRoot;

  Sites(
      VmLayout vm,
      CodeCache codeCache,
      StubNames stubNames,
      Methods methods,
      CacheValidator validator,
      Tracing tracing,
      FrameTable frames,
      boolean endAtJavaRoot) {
    this.vm = vm;
    this.codeCache = codeCache;
    this.validator = validator;
    this.tracing = tracing;
    this.endAtJavaRoot = endAtJavaRoot;
    interpreterSites = new InterpreterSites(tracing, methods, frames, codeCache::contains);
    continuationSites =
        new ContinuationSites(
            tracing, frames, this, codeCache::contains, vm.continuationEntrySize(), endAtJavaRoot);
    Inlining inlining =
        new Inlining(
            tracing.architecture(), tracing.code(), vm.metadata(), methods, codeCache, frames);
    compiledSites = new CompiledSites(tracing, frames, inlining, codeCache::contains);
    stubSites = new StubSites(tracing, stubNames, codeCache, frames);
  }

  /** Null if there is no live code at the pc, or it may be newer than the sample. */
  @Nullable Site at(long pc, boolean isReturnAddress) {
    @Nullable Entry[] table = isReturnAddress ? returnSites : sampledSites;
    // The cache is two-way associative, so that two hot sites that collide do not keep evicting
    // each other.
    int slot = BitMixer.mixPhi(pc) & (table.length - 2);
    Entry entry = table[slot];
    if (entry == null || entry.pc() != pc) {
      entry = table[slot + 1];
    }
    if (entry != null && entry.pc() == pc && !entry.guard().isStale()) {
      return validator.use(entry.guard()) ? entry.site() : null;
    }
    int failures = tracing.code().failures();
    CodeBlob blob = codeCache.blobAt(isReturnAddress ? pc - 1 : pc);
    Site site = blob == null ? null : create(blob, pc, isReturnAddress);
    if (tracing.code().failures() != failures) {
      return null;
    }
    if (blob != null && site != null) {

      table[slot + 1] = table[slot];
      table[slot] = new Entry(pc, blob.guard(), site);
      return validator.use(blob.guard()) ? site : null;
    }
    return null;
  }

  private @Nullable Site create(CodeBlob blob, long pc, boolean isReturnAddress) {
    Site continuation = continuationSites.at(blob, pc, isReturnAddress);
    if (continuation != null) {
      return continuation;
    }
    NMethod nmethod = blob.nmethod();
    if (nmethod != null) {
      return nmethod.isDeoptHandler(pc) || (isReturnAddress && nmethod.isInsideDeoptHandler(pc))
          ? new DeoptimizedSite(blob, nmethod, this)
          : compiledSites.at(blob, nmethod, pc, isReturnAddress);
    }
    if (blob.isInterpreter()) {
      return interpreterSites.at(blob, pc, isReturnAddress);
    }
    Site stub = stubSites.at(blob, pc, isReturnAddress);
    if (isReturnAddress && pc == vm.callStubReturnAddress()) {
      int wrapperSlot = tracing.conventions().callWrapperSlot() * tracing.architecture().wordSize();
      return new CallStubSite(
          stub, wrapperSlot, vm.threads(), tracing.conventions(), endAtJavaRoot);
    }
    return stub;
  }
}
