package dev.jfathom.hotspot.unwind;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CallerRule;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.arch.CodeTracer.Event;
import dev.jfathom.core.arch.Expression;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameRuntime;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.walk.StopReason;
import dev.jfathom.hotspot.code.CodeBlob;
import dev.jfathom.hotspot.code.CodeCache;
import dev.jfathom.hotspot.code.StubNames;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Sites in generated code that belongs to no method. Each is traced to its exit. */
record StubSites(Tracing tracing, StubNames names, CodeCache codeCache, FrameTable frames) {
  /** The most instructions to trace. The longest stubs are unrolled ciphers and digests. */
  private static final int BUDGET = 30_000;

  private static final int MAX_RULES = 8;

  Site at(CodeBlob blob, long pc, boolean isReturnAddress) {
    if (isReturnAddress && !tracing.followsCall(pc)) {
      return DeadEnd.NOT_A_CALLER;
    }
    String name = names.nameAt(blob, isReturnAddress ? pc - 1 : pc);
    int[] ids = {frameId(name)};
    if (blob.name().equals("DeoptimizationBlob") || blob.name().equals("UncommonTrapBlob")) {
      return isReturnAddress
          ? inDeoptimization(blob, pc, ids)
          : new DeadEnd(ids, StopReason.FRAMES_REBUILT);
    }
    List<CallerRule> rules = new ArrayList<>(trace(blob, pc));
    if (isReturnAddress && blob.frameBytes() > 0) {
      rules.add(hasPushedMore(blob, rules) ? rules.size() : 0, tracing.wholeFrameRule(blob));
    }
    if (blob.name().equals("ExceptionBlob")) {
      // This blob aligns an sp that is already aligned and never restores it, which a trace cannot
      // follow. It builds its frame by pushing the return address, which arrives in a register, and
      // then fp.
      CodeTracer here = tracing.start(blob, pc, 0);
      rules.add(
          pc == blob.codeStart()
              ? tracing.resumingAt(here.register(tracing.conventions().exceptionPcRegister()))
              : here.returnRule());
      rules.add(tracing.wholeFrameRule(blob));
    }
    Site site = new RuleSite(ids, rules);
    boolean findsHandler = name.contains("exception") || name.equals("ExceptionBlob");
    return findsHandler && !isReturnAddress && !rules.isEmpty()
        ? new HandlerSite(site, rules.getFirst(), codeCache::isCompiledMethod)
        : site;
  }

  /**
   * Whether every exit pops more than the frame and a return address. On a CPU with no thread
   * register, such as i386, a blob calls the VM to get the thread and pushes registers around that
   * call.
   */
  private boolean hasPushedMore(CodeBlob blob, List<CallerRule> exits) {
    Architecture cpu = tracing.architecture();
    for (CallerRule rule : exits) {
      if (Expression.base(rule.sp()) != cpu.spRegister()
          || Expression.loads(rule.sp()) > 0
          || Expression.offset(rule.sp(), 0) <= blob.frameBytes() + cpu.wordSize()) {
        return false;
      }
    }
    return true;
  }

  /**
   * A return gives a certain rule. Direct jumps are tried last, since most lead to error handling.
   */
  private List<CallerRule> trace(CodeBlob blob, long pc) {
    Set<CallerRule> likely = new LinkedHashSet<>();
    Set<CallerRule> possible = new LinkedHashSet<>();
    int spRegister = tracing.architecture().spRegister();
    CodeTracer tracer = tracing.start(blob, pc, BUDGET);
    for (Event event = tracer.next(); event != Event.END; event = tracer.next()) {
      switch (event) {
        case RETURN -> {
          CallerRule rule = tracer.returnRule();
          return List.of(
              rule.pc() == Expression.UNKNOWN
                  ? new CallerRule(beforeReplacement(tracer, rule.sp()), rule.sp(), rule.fp())
                  : rule);
        }
        case JUMP_BY_REGISTER, JUMP_BY_POINTER, JUMP_BY_TABLE -> {
          if (blob.name().endsWith("adapters")) {
            return adapterRules(tracer);
          }
          likely.addAll(tracing.returnRules(event));
          // At a handler, sp is within its frame, where an old return address may still lie.
          if (!blob.name().contains("handle_exception")) {
            likely.add(tracer.returnRule());
          }
          if (event == Event.JUMP_BY_REGISTER) {
            likely.add(tracing.resumingAt(slotBelow(tracer.register(spRegister))));
          }
        }
        case JUMP_OUT -> possible.add(tracer.returnRule());
        case CALL, END -> {}
      }
    }
    likely.addAll(possible);
    return likely.stream().limit(MAX_RULES).toList();
  }

  /**
   * For a stub that will overwrite its return address: finds it in its slot or the link register.
   */
  private long beforeReplacement(CodeTracer tracer, long callerSp) {
    int link = tracing.architecture().linkRegister();
    boolean isUnsaved =
        link >= 0
            && Expression.load(tracer.whereStored(Expression.register(link)))
                == slotBelow(callerSp);
    return isUnsaved ? Expression.register(link) : slotBelow(callerSp);
  }

  /** The current value of the slot that a return will pop, ignoring later stores to it. */
  private long slotBelow(long callerSp) {
    return Expression.load(Expression.plus(callerSp, -tracing.architecture().wordSize()));
  }

  /** An adapter moves the return address to make room for arguments, and passes the old sp on. */
  private List<CallerRule> adapterRules(CodeTracer tracer) {
    CallerRule tailCall = tracer.returnRule();
    long senderSp = tracer.register(tracing.conventions().senderSpRegister());
    return tracing.bySenderSp(tailCall.pc(), senderSp, tailCall.fp());
  }

  /**
   * These blobs call the VM twice: with the compiled frame still there, and again to fill the empty
   * interpreted frames that replaced it. Only after the second call do they return by fp.
   */
  private Site inDeoptimization(CodeBlob blob, long pc, int[] ids) {
    for (CallerRule rule : trace(blob, pc)) {
      if (Expression.base(rule.sp()) == tracing.architecture().fpRegister()) {
        return new RebuildingSite(
            new CallSite(ids, rule),
            codeCache::isInterpreter,
            tracing.architecture().wordSize(),
            frameId("[being deoptimized]"));
      }
    }
    return new CallSite(ids, tracing.wholeFrameRule(blob));
  }

  private int frameId(String name) {
    return frames.intern(Frame.of(FrameRuntime.JAVA, FrameKind.STUB, Routine.named(name)));
  }
}
