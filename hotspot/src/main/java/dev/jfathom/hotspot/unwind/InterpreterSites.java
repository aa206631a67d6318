package dev.jfathom.hotspot.unwind;

import static dev.jfathom.hotspot.unwind.FrameConventions.METHOD_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.RETURN_ADDRESS_SLOT;
import static dev.jfathom.hotspot.unwind.FrameConventions.SENDER_SP_SLOT;

import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.meta.Methods;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Decides which of three states the interpreter is in, by tracing what the code does with fp next.
 * If it points fp at the stack, the frame is not built yet. If it returns with fp untouched, the
 * method has no frame or has already left it. Otherwise fp points to the running method's frame.
 */
final class InterpreterSites {
  /**
   * The most instructions to trace: more than any path from a method's entry to its first bytecode.
   */
  private static final int BUDGET = 400;

  private final Tracing tracing;
  private final Methods methods;
  private final FrameTable frames;
  private final InterpretedSite inFrame;

  InterpreterSites(Tracing tracing, Methods methods, FrameTable frames, LongPredicate isGenerated) {
    this.tracing = tracing;
    this.methods = methods;
    this.frames = frames;
    inFrame =
        new InterpretedSite(
            tracing.conventions(),
            tracing.architecture().wordSize(),
            methods,
            frames,
            isGenerated,
            Expression.UNKNOWN);
  }

  Site at(CodeBlob interpreter, long pc, boolean isReturnAddress) {
    if (isReturnAddress && !tracing.followsCall(pc)) {
      return inFrame; // where a Java method returns to: the interpreter pushed this address itself
    }
    int fpRegister = tracing.architecture().fpRegister();
    int spRegister = tracing.architecture().spRegister();
    CodeTracer tracer = tracing.start(interpreter, pc, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      long fp = tracer.register(fpRegister);
      // Once sp points to the saved fp, the frame is gone except for reloading fp.
      boolean restored = Expression.base(fp) == spRegister && Expression.loads(fp) > 0;
      if (fp != Expression.register(fpRegister) && !restored) {
        boolean popped = Expression.base(fp) == fpRegister;
        if (popped) {
          return inFrame(tracer);
        }
        if (isMethodsFrame(tracer, fp)) {
          return beforeFrame(tracer, fp);
        }
      }
      List<CallerRule> returns = waysBack(event);
      if (!returns.isEmpty()) {
        return new FramelessSite(new RuleSite(RuleSite.NO_FRAMES, returns), inFrame);
      }
      if (event == Event.JUMP_BY_TABLE || event == Event.JUMP_BY_POINTER) {
        return inFrame(tracer);
      }
    }
    return inFrame(tracer);
  }

  private List<CallerRule> waysBack(Event event) {
    // A jump to compiled code leaves the return address where it is; on-stack replacement does so.
    boolean isTailCall =
        event == Event.JUMP_BY_POINTER && tracing.architecture().linkRegister() >= 0;
    List<CallerRule> rules =
        isTailCall ? List.of(tracing.tracer().returnRule()) : tracing.returnRules(event);
    return tracing.conventions().overlapsCaller()
        ? rules.stream().flatMap(r -> tracing.bySenderSp(r.pc(), r.sp(), r.fp()).stream()).toList()
        : rules;
  }

  private Site inFrame(CodeTracer tracer) {
    long senderSp = Expression.register(tracing.conventions().senderSpRegister());
    return inFrame.storingSenderSpAt(tracer.whereStored(senderSp));
  }

  /**
   * Tells a method's frame from the one that a GC barrier on aarch64 builds around its call. In a
   * method's frame, the Method slot is filled from its register or is on the stack already.
   */
  private boolean isMethodsFrame(CodeTracer tracer, long fp) {
    long method = slot(tracer, fp, METHOD_SLOT);
    return method == Expression.register(tracing.conventions().methodRegister())
        || (Expression.loads(method) > 0 && Expression.offset(method, 0) >= 0);
  }

  private Site beforeFrame(CodeTracer tracer, long fp) {
    List<CallerRule> rules =
        tracing.bySenderSp(
            slot(tracer, fp, RETURN_ADDRESS_SLOT),
            slot(tracer, fp, SENDER_SP_SLOT),
            slot(tracer, fp, 0));
    return new MethodEntrySite(slot(tracer, fp, METHOD_SLOT), rules, methods, frames);
  }

  private long slot(CodeTracer tracer, long fp, int slot) {
    return tracer.load(Expression.plus(fp, (long) slot * tracing.architecture().wordSize()));
  }
}
