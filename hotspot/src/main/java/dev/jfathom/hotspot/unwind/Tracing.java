package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.code.CodeBlob;
import java.util.List;
import java.util.stream.LongStream;

/** The code tracer, combined with HotSpot's conventions for leaving a blob. */
record Tracing(
    Architecture architecture, FrameConventions conventions, MemoryReader code, CodeTracer tracer) {
  CodeTracer start(CodeBlob blob, long pc, int budget) {
    tracer.start(code, pc, blob.codeStart(), blob.codeEnd(), budget);
    return tracer;
  }

  /**
   * Also accepts a pc that a blob has recorded itself, which it does in place of a return address.
   */
  boolean followsCall(long pc) {
    return architecture.followsCall(code, pc) || architecture.takesOwnAddress(code, pc);
  }

  /** The rule for a frame of the blob's size with sp at its bottom. */
  CallerRule wholeFrameRule(CodeBlob blob) {
    return start(blob, blob.codeStart(), 0).frameRule(blob.frameBytes());
  }

  /**
   * The rules that apply if the tracer's current event is a return. A jump through a register may
   * be a return, or may pass an exception to the caller's handler.
   */
  List<CallerRule> returnRules(Event event) {
    if (event != Event.JUMP_BY_REGISTER) {
      return event == Event.RETURN ? List.of(tracer.returnRule()) : List.of();
    }
    return LongStream.of(tracer.jumpTarget(), tracer.register(conventions.exceptionPcRegister()))
        .filter(pc -> pc != Expression.UNKNOWN)
        .mapToObj(this::resumingAt)
        .toList();
  }

  /** The caller if it were to go on at this pc with the tracer's sp and fp. */
  CallerRule resumingAt(long pc) {
    return new CallerRule(
        pc, tracer.register(architecture.spRegister()), tracer.register(architecture.fpRegister()));
  }

  /**
   * Rules for code that receives its caller's sp in a register. For an interpreted caller, that sp
   * may have been discarded or overtaken by popping an argument. Such a caller is found by fp, so
   * the second rule just uses the sampled sp.
   */
  List<CallerRule> bySenderSp(long pc, long senderSp, long fp) {
    long sampledSp = Expression.register(architecture.spRegister());
    return List.of(new CallerRule(pc, senderSp, fp), new CallerRule(pc, sampledSp, fp));
  }
}
