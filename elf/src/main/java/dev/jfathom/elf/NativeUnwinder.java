package dev.jfathom.elf;

import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.elf.cfi.RuleExecutor;
import dev.jfathom.elf.cfi.UnwindRule;
import dev.jfathom.elf.loaded.NativeCode;
import dev.jfathom.elf.symbols.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * Unwinds and names the code in executable file mappings and the vDSO. A caller that is found with
 * {@code .eh_frame} is trusted. One that is found in any other way is checked for plausibility.
 */
public final class NativeUnwinder implements FrameUnwinder {
  private final NativeCode code;
  private final SiteCache sites;
  private final RuleExecutor executor;
  private final TablelessRules tableless;
  private final LinkFinder links;
  private final int link;
  private final int fp;

  public NativeUnwinder(NativeCode code, FrameTable frames) {
    this.code = code;
    sites = new SiteCache(code, frames);
    executor = new RuleExecutor(code.architecture());
    tableless = new TablelessRules(code.architecture(), code.memory());
    links = new LinkFinder(code, sites, tableless);
    link = code.architecture().linkRegister();
    fp = code.architecture().fpRegister();
  }

  @Override
  public boolean claims(long pc) {
    return code.moduleAt(pc) != null;
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    long pc = cursor.frame().pc();
    Site site = sites.at(pc, cursor.atReturnAddress());
    if (site == null) {
      return StopReason.UNKNOWN_CODE;
    }
    boolean trampoline = site.isSignalTrampoline();
    cursor.report(sites.frameId(site, trampoline ? pc : cursor.instructionAddress()));
    if (site.rule == null) {
      return site.isRoot ? StopReason.ROOT : stepWithoutTable(site, cursor);
    }
    if (site.rule.holdsOnlyAtCalls()) {
      return stepByCoarseTable(site, site.rule, cursor);
    }
    if (link >= 0 && !cursor.frame().has(link) && site.rule.returnsBy(link)) {
      links.fillIn(site, site.rule, cursor);
    }
    boolean deduced = !cursor.frame().has(fp) && site.rule.isBasedOn(fp) && deduceFp(site, cursor);
    StopReason reason =
        executor.execute(site.rule, cursor.frame(), cursor.snapshot(), cursor.caller());
    if (reason == null && deduced && !cursor.callerIsPlausible()) {
      return StopReason.NO_CALLER;
    }
    if (reason == null && trampoline) {
      cursor.markCallerInterrupted();
    }
    return reason;
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    Site site = sites.at(candidate.pc(), true);
    if (site == null) {
      return false;
    }
    if (site.followsCall == null) {
      site.followsCall = code.architecture().followsCall(code.memory(), candidate.pc());
    }
    return site.followsCall || site.isSignalTrampoline();
  }

  /**
   * Computes fp from sp. For a blocked thread only pc and sp are known, and its innermost functions
   * may not save fp.
   */
  private boolean deduceFp(Site site, Cursor cursor) {
    long value = cursor.evaluate(tableless.framePointerOf(site, cursor.frame().pc()));
    if (value != 0) {
      cursor.frame().setFp(value);
    }
    return value != 0;
  }

  /**
   * Unwinds by an .ARM.exidx entry. The caller is checked, since such an entry also covers
   * unrelated code after its function.
   */
  private @Nullable StopReason stepByCoarseTable(Site site, UnwindRule rule, Cursor cursor) {
    if (!cursor.atReturnAddress() && followCode(site, cursor) == null) {
      return null;
    }
    StopReason reason = executor.execute(rule, cursor.frame(), cursor.snapshot(), cursor.caller());
    boolean holds = reason == null ? cursor.callerIsPlausible() : reason != StopReason.NO_CALLER;
    return holds ? reason : followCode(site, cursor);
  }

  private @Nullable StopReason followCode(Site site, Cursor cursor) {
    if (site.candidates == null) {
      // The function's start is needed only on a CPU with a link register.
      Symbol function = link < 0 ? null : SiteCache.symbolAt(site, cursor.instructionAddress());
      site.candidates =
          tableless.at(cursor.frame().pc(), cursor.atReturnAddress(), function, site.rule == null);
    }
    return cursor.followFirstPlausible(site.candidates);
  }

  private @Nullable StopReason stepWithoutTable(Site site, Cursor cursor) {
    StopReason reason = followCode(site, cursor);
    // The C library has no unwind table for the code at which a new thread starts, since it has no
    // caller.
    if (reason != null && !cursor.atReturnAddress() && sites.startsThreads(site)) {
      return StopReason.ROOT;
    }
    boolean gone =
        reason == StopReason.NO_CALLER
            && code.memory().read(cursor.instructionAddress(), new byte[1], 0, 1) == 0;
    return gone ? StopReason.TARGET_EXITED : reason;
  }
}
