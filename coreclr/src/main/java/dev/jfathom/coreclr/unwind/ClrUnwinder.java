package dev.jfathom.coreclr.unwind;

import com.carrotsearch.hppc.LongHashSet;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.arch.x86_64.X86_64;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.core.runtime.AddressSpace;
import dev.jfathom.core.walk.Cursor;
import dev.jfathom.core.walk.FrameUnwinder;
import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.coreclr.code.CodeMap;
import dev.jfathom.coreclr.code.RangeSections;
import dev.jfathom.coreclr.thread.ThreadList;
import dev.jfathom.pe.UnwindCodes;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Unwinds managed code by its unwind codes, and the runtime's stubs by their few possible forms.
 */
public final class ClrUnwinder implements FrameUnwinder {
  /** The file through which the runtime maps its generated code twice, to write and to execute. */
  public static final String CODE_FILE = "memfd:doublemapper";

  private static final int MAX_WORDS_PUSHED_BY_STUB = 2;
  private static final int MAX_NATIVE_CALLERS = 4096;

  private static final CallerRule[] STUB_RULES =
      IntStream.rangeClosed(0, MAX_WORDS_PUSHED_BY_STUB)
          .mapToObj(words ->
              UnwindCodes.returnRule(
                  Expression.plus(Expression.register(X86_64.RSP), (long) words * Long.BYTES),
                  Expression.register(X86_64.RBP)))
          .toArray(CallerRule[]::new);

  private final AddressSpace process;
  private final MemoryReader memory;
  private final RangeSections sections;
  private final Sites sites;
  private final FreedCode freed;
  private final Hijacks hijacks;

  /** The addresses in native code that are known to follow a call. */
  private final LongHashSet nativeCallers = new LongHashSet();

  public ClrUnwinder(
      AddressSpace process,
      MemoryReader memory,
      CodeMap code,
      ThreadList threads,
      FreedCode freed,
      FrameTable frames) {
    this.process = process;
    this.memory = memory;
    this.freed = freed;
    sections = code.sections();
    sites = new Sites(process.architecture(), memory, code, freed, frames);
    hijacks = new Hijacks(memory, threads);
  }

  /** The runtime's map lacks some stubs, and cannot be read once the process has exited. */
  @Override
  public boolean claims(long pc) {
    if (sites.isKnown(pc)) {
      return true;
    }
    String file = process.files().withCodeAt(pc);
    if (file.equals(CODE_FILE) || file.endsWith(".dll")) {
      return true;
    }
    return !file.endsWith(".so") && !file.contains(".so.") && sections.at(pc) != null;
  }

  @Override
  public @Nullable StopReason step(Cursor cursor) {
    long pc = cursor.frame().pc();
    Site site = sites.at(pc, cursor.atReturnAddress());
    if (site == null) {
      return whyUnknown(pc);
    }
    if (cursor.snapshot().timeNanos() < site.trustedFrom()) {
      cursor.markGuessed();
    }
    if (site.frame() != Site.NO_FRAME) {
      cursor.report(site.frame());
    }
    if (site.rule() == null) {
      return cursor.followFirstPlausible(STUB_RULES);
    }
    StopReason reason = cursor.follow(site.rule());
    return reason != null || isReturnAddress(cursor) ? reason : undoHijack(cursor);
  }

  @Override
  public boolean canBeCaller(Registers candidate, StackSnapshot snapshot) {
    Site site = sites.at(candidate.pc(), /* isReturnAddress= */ true);
    return site != null && site.followsCall();
  }

  @Override
  public void targetAdvanced() {
    memory.forget();
    sites.targetAdvanced();
  }

  private StopReason whyUnknown(long pc) {
    if (sections.isUnreadable()) {
      return StopReason.TARGET_EXITED;
    }
    RangeSections.Section section = sections.at(pc);
    if (section != null && section.isPermanent()) {
      return StopReason.UNKNOWN_CODE;
    }
    freed.noteGone();
    return StopReason.STALE_CODE;
  }

  /** Whether the caller's pc is managed code, or follows a call. A hijack's does neither. */
  private boolean isReturnAddress(Cursor cursor) {
    long pc = cursor.caller().pc();
    if (claims(pc - 1) || nativeCallers.contains(pc)) {
      return true;
    }
    boolean followsCall = cursor.callerIsPlausible();
    if (followsCall && nativeCallers.size() < MAX_NATIVE_CALLERS) {
      nativeCallers.add(pc);
    }
    return followsCall;
  }

  private @Nullable StopReason undoHijack(Cursor cursor) {
    Registers caller = cursor.caller();
    long slot = caller.sp() - Long.BYTES;
    long replacement = caller.pc();
    caller.setPc(hijacks.originalOf(slot));
    if (!cursor.callerIsPlausible()) {
      return sections.isUnreadable() ? StopReason.TARGET_EXITED : StopReason.NO_CALLER;
    }
    if (!hijacks.isPending(slot, replacement)) {
      cursor.markGuessed();
    }
    return null;
  }
}
