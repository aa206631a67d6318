package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.hotspot.code.CodeBlob;
import java.util.List;
import java.util.stream.Stream;

/** The code tracer, with what HotSpot's conventions say about the ways out of a blob. */
record Tracing(
    Architecture architecture, FrameConventions conventions, Memory code, CodeTracer tracer) {
  CodeTracer start(CodeBlob blob, long pc, int budget) {
    tracer.start(code, pc, blob.codeStart(), blob.codeEnd(), budget);
    return tracer;
  }

  boolean followsCall(long pc) {
    return architecture.followsCall(code, pc);
  }

  /** The rule for a frame of the blob's size with sp at its bottom. */
  CallerRule wholeFrameRule(CodeBlob blob) {
    return start(blob, blob.codeStart(), 0).frameRule(blob.frameBytes());
  }

  /**
   * What the way out that the tracer stands at can mean. Most jumps are tail calls. One through a
   * register may also be a return, or pass an exception to the caller's handler.
   */
  List<CallerRule> exitRules(Event exit) {
    CallerRule tailCall = tracer.returnRule();
    if (exit != Event.JUMP_BY_REGISTER) {
      return List.of(tailCall);
    }
    long sp = tracer.register(architecture.spRegister());
    long exceptionPc = tracer.register(conventions.exceptionPcRegister());
    return Stream.of(
            new CallerRule(tracer.jumpTarget(), sp, tailCall.fp()),
            new CallerRule(exceptionPc, sp, tailCall.fp()),
            tailCall)
        .filter(rule -> rule.pc() != Expression.UNKNOWN)
        .toList();
  }
}
