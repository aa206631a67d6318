package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.StubNames;
import java.util.ArrayList;
import java.util.List;

/** Sites in generated code that belongs to no method. Each is traced to its way out. */
record StubSites(Tracing tracing, StubNames names, FrameTable frames) {
  /** The longest stubs are unrolled ciphers and digests. */
  private static final int BUDGET = 30_000;

  Site at(CodeBlob blob, long pc, boolean isReturnAddress) {
    if (isReturnAddress && !tracing.followsCall(pc)) {
      // The one other return address here: a thawed frame's way back to those still in the heap.
      return blob.name().contains("continuation")
          ? new DeadEnd(RuleSite.NO_FRAMES, StopReason.FRAMES_IN_HEAP)
          : DeadEnd.NOT_A_CALLER;
    }
    String name = names.nameAt(blob, isReturnAddress ? pc - 1 : pc);
    int[] ids = {frames.intern(Frame.of(FrameKind.STUB, Routine.named(name)))};
    if (rebuildsFrames(blob)) {
      return isReturnAddress && !hasRebuiltFrames(blob, pc)
          ? RuleSite.certain(ids, tracing.wholeFrameRule(blob))
          : new DeadEnd(ids, StopReason.FRAMES_REBUILT);
    }
    List<CallerRule> rules = new ArrayList<>();
    if (isReturnAddress && blob.frameBytes() > 0) {
      rules.add(tracing.wholeFrameRule(blob));
    }
    rules.addAll(trace(blob, pc));
    return RuleSite.candidates(ids, rules);
  }

  /** A return leaves no doubt, so it is looked for even after another way out was found. */
  private List<CallerRule> trace(CodeBlob blob, long pc) {
    List<CallerRule> rules = List.of();
    CodeTracer tracer = tracing.start(blob, pc, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      if (event == Event.RETURN) {
        return List.of(tracer.returnRule());
      }
      if (event != Event.CALL && event != Event.JUMP_OUT && blob.name().endsWith("adapters")) {
        return List.of(adapterRule(tracer));
      }
      if (event != Event.CALL && rules.isEmpty()) {
        rules = tracing.exitRules(event);
      }
    }
    return rules;
  }

  /** An adapter moves the return address to make room for arguments, and passes the old sp on. */
  private CallerRule adapterRule(CodeTracer tracer) {
    CallerRule tailCall = tracer.returnRule();
    long senderSp = tracer.register(tracing.conventions().senderSpRegister());
    return new CallerRule(tailCall.pc(), senderSp, tailCall.fp());
  }

  private static boolean rebuildsFrames(CodeBlob blob) {
    return blob.name().equals("DeoptimizationBlob") || blob.name().equals("UncommonTrapBlob");
  }

  /**
   * These blobs call the VM twice: with the compiled frame still there, and again to fill the empty
   * interpreter frames that replaced it. Only after the second call do they return by fp.
   */
  private boolean hasRebuiltFrames(CodeBlob blob, long pc) {
    return trace(blob, pc).stream()
        .anyMatch(rule -> Expression.base(rule.sp()) == tracing.architecture().fpRegister());
  }
}
