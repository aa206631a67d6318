package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.inlining.Inlining;
import dev.jfathom.hotspot.meta.JavaMethod;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Sites in compiled methods. The VM's frame size is reliable only at calls that have a PcDesc. From
 * any other pc the code is traced to such a call or to the method's exit, which covers prologues,
 * epilogues, and the temporaries that intrinsics and barriers push.
 */
record CompiledSites(
    Tracing tracing, FrameTable frames, Inlining inlining, LongPredicate isGenerated) {
  /**
   * The most instructions to trace. Most traces end within twenty, but an unrolled loop may have no
   * call.
   */
  private static final int BUDGET = 4000;

  /** Null if the debug information cannot be read. */
  @Nullable Site at(CodeBlob blob, NMethod nmethod, long pc, boolean isReturnAddress) {
    if (isReturnAddress && nmethod.describes(pc)) {
      int[] ids = nmethod.framesAt(frames, pc - 1);
      return ids == null ? null : new CallSite(ids, tracing.wholeFrameRule(blob));
    }
    if (isReturnAddress && !tracing.followsCall(pc)) {
      return DeadEnd.NOT_A_CALLER;
    }
    if (!isReturnAddress && nmethod.isInCallStubs(pc)) {
      // The call has been made, so this method is the caller and its frame comes next.
      return new RuleSite(RuleSite.NO_FRAMES, List.of(tracing.start(blob, pc, 0).returnRule()));
    }
    List<CallerRule> rules = trace(blob, nmethod, pc);
    long instruction = isReturnAddress ? pc - 1 : pc;
    long position = instruction;
    if (rules.isEmpty()) {
      // The trace found no exit. It stopped within the method's body, unless it was about to halt.
      // An endless loop can lie beyond every PcDesc, in which case the last one is used.
      rules = List.of(tracing.tracer().frameRule(blob.frameBytes()), tracing.wholeFrameRule(blob));
      position = Math.min(position, nmethod.lastDescribedPc() - 1);
    }
    if (isReturnAddress && nmethod.isNativeWrapper()) {
      // A wrapper leaves its frame by fp, which the VM does not record when it calls native code.
      rules = List.of(rules.getFirst(), tracing.wholeFrameRule(blob));
    }
    if (nmethod.isInsideDeoptHandler(pc)) {
      // As with a call stub, this method's frame comes next: the handler pushes an address within
      // itself, as if it had made a call.
      return new RuleSite(RuleSite.NO_FRAMES, rules.subList(0, 1), isGenerated);
    }
    // In a prologue or an epilogue the nearest PcDesc is unrelated, and may be an inlined method's.
    int[] ids =
        isFrameMissing(blob, rules.getFirst()) || nmethod.isNativeWrapper()
            ? nmethod.frameAt(frames, JavaMethod.NO_BYTECODE)
            : inlining.framesAt(blob, nmethod, instruction, position);
    // C code calls Java only through a stub, so a return address into C code must be stale.
    return ids == null ? null : new RuleSite(ids, rules, isGenerated);
  }

  /** Empty if the trace finds no exit. The tracer is then left where it gave up. */
  private List<CallerRule> trace(CodeBlob blob, NMethod nmethod, long pc) {
    CodeTracer tracer = tracing.start(blob, pc, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.CALL && !nmethod.describes(tracer.nextPc())) {
        continue;
      }
      if (nmethod.isNativeWrapper() && event != Event.CALL && event != Event.JUMP_BY_TABLE) {
        return List.of(exitOfWrapper(tracer, event));
      }
      CallerRule inFrame = tracer.frameRule(blob.frameBytes());
      return switch (event) {
        case RETURN -> List.of(tracer.returnRule());
        case CALL, JUMP_BY_TABLE -> List.of(inFrame);
        // A tail call, unless it leads to the exception or deoptimisation blob.
        default ->
            nmethod.isInExceptionHandler(pc)
                ? List.of(inFrame)
                : List.of(tracer.returnRule(), inFrame);
      };
    }
    return List.of();
  }

  /**
   * A wrapper has no handlers, so it usually leaves its frame before a jump. A return is still
   * preferred: from 24 on, the wrapper of Object.wait has a jump with its frame in place, taken
   * when a virtual thread is unmounted (sharedRuntime_x86_64.cpp).
   */
  private static CallerRule exitOfWrapper(CodeTracer tracer, Event first) {
    CallerRule atFirst = tracer.returnRule();
    for (Event event = first; event != Event.END; event = tracer.next()) {
      if (event == Event.RETURN) {
        return tracer.returnRule();
      }
    }
    return atFirst;
  }

  private boolean isFrameMissing(CodeBlob blob, CallerRule rule) {
    return Expression.base(rule.sp()) == tracing.architecture().spRegister()
        && Expression.loads(rule.sp()) == 0
        && Expression.offset(rule.sp(), 0) < blob.frameBytes();
  }
}
