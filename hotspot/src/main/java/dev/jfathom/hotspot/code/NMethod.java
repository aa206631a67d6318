package dev.jfathom.hotspot.code;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.core.memory.MemoryReader;
import dev.jfathom.hotspot.cache.CacheGuard;
import dev.jfathom.hotspot.layout.Location;
import dev.jfathom.hotspot.layout.NMethodLayout;
import dev.jfathom.hotspot.layout.VmLayout;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Methods;
import org.jspecify.annotations.Nullable;

/**
 * A compiled method. Its {@link DebugInfo} is read from the target on demand, so the blob must be
 * validated after each use.
 */
public final class NMethod {
  static final int NO_SCOPE = DebugInfo.NO_SCOPE;
  static final int MAX_INLINE_DEPTH = 1024;

  /** The entry bytecode of a method that was not compiled for on-stack replacement. */
  private static final int NORMAL_ENTRY = -1;

  /**
   * The last instruction of a deoptimisation handler starts within this many bytes. A handler
   * pushes its own address and jumps.
   */
  private static final int DEOPT_HANDLER_SIZE = 15;

  private static final int FIRST_C1_LEVEL = 1;
  private static final int LAST_C1_LEVEL = 3;

  private final JavaMethod method;
  private final FrameKind kind;
  private final long blob;
  private final long codeStart;
  private final long callStubsStart;
  private final long callStubsEnd;
  private final long deoptHandlerStart;
  private final long deoptHandler;
  private final long methodHandleDeoptHandler;
  private final int originalPcOffset;
  private final boolean isOsr;
  private final long methodAddress;
  private final DebugInfo debugInfo;

  private NMethod(
      MemoryReader memory,
      VmLayout vm,
      Methods methods,
      JavaMethod method,
      long blob,
      long codeStart) {
    this.method = method;
    this.blob = blob;
    this.codeStart = codeStart;
    NMethodLayout layout = vm.nmethod();
    int level = layout.compileLevel.readInt(memory, blob);
    boolean byC1 = level >= FIRST_C1_LEVEL && level <= LAST_C1_LEVEL;
    kind = byC1 ? FrameKind.BASELINE : FrameKind.COMPILED;
    callStubsStart = blob + layout.stubOffset.readInt(memory, blob);
    deoptHandler = layout.deoptHandler.read(memory, blob, blob);
    deoptHandlerStart = deoptHandler - layout.deoptBytesBeforeEntry;
    int exceptionHandler = layout.exceptionHandlerOffset.readInt(memory, blob);
    callStubsEnd = exceptionHandler < 0 ? deoptHandlerStart : blob + exceptionHandler;
    Location second = layout.methodHandleDeoptHandler;
    methodHandleDeoptHandler = second == null ? 0 : second.read(memory, blob, blob);
    originalPcOffset = layout.originalPcOffset.readInt(memory, blob);
    isOsr = layout.entryBytecode.readInt(memory, blob) != NORMAL_ENTRY;
    methodAddress = layout.method.read(memory, blob);
    debugInfo = new DebugInfo(memory, vm, methods, layout.tables(memory, blob), codeStart);
  }

  /** Null if the method is gone, as it is once the code is dead. */
  static @Nullable NMethod read(
      MemoryReader memory,
      VmLayout vm,
      Methods methods,
      CacheGuard guard,
      long blob,
      long codeStart) {
    guard.watch(memory, blob, vm.nmethod().compileId);
    JavaMethod method = methods.confirmedAt(guard.watch(memory, blob, vm.nmethod().method));
    return method == null ? null : new NMethod(memory, vm, methods, method, blob, codeStart);
  }

  public Routine routine() {
    return method.routine();
  }

  public long blob() {
    return blob;
  }

  public JavaMethod method() {
    return method;
  }

  public long methodAddress() {
    return methodAddress;
  }

  /** The kind of this method's own frames. */
  public FrameKind kind() {
    return kind;
  }

  /** Whether the code is entered in the middle of a loop, by on-stack replacement. */
  public boolean isOsr() {
    return isOsr;
  }

  /** Where the compiled bytecodes end, and the stubs and handlers begin. */
  public long bodyEnd() {
    return callStubsStart;
  }

  public DebugInfo debugInfo() {
    return debugInfo;
  }

  /** Whether this is the wrapper of a native method, which has no scopes. */
  public boolean isNativeWrapper() {
    return method.isNative() && debugInfo.size() == 0;
  }

  /** Whether the pc is in the stubs through which the method calls interpreted ones. */
  public boolean isInCallStubs(long pc) {
    return pc >= callStubsStart && pc < callStubsEnd;
  }

  /** Whether the pc is in the code that takes over an exception from a callee. */
  public boolean isInExceptionHandler(long pc) {
    return pc >= callStubsEnd && pc < deoptHandlerStart && !isNativeWrapper();
  }

  /**
   * Whether the pc is the handler that replaces a deoptimised frame's return address, or the call
   * that this handler jumps back to.
   */
  public boolean isDeoptHandler(long pc) {
    return ((pc >= deoptHandlerStart && pc <= deoptHandler) || pc == methodHandleDeoptHandler)
        && !isNativeWrapper();
  }

  /** Whether the pc is past the first instruction of such a handler. */
  public boolean isInsideDeoptHandler(long pc) {
    return !isNativeWrapper()
        && (isJustAfter(pc, deoptHandler) || isJustAfter(pc, methodHandleDeoptHandler));
  }

  private static boolean isJustAfter(long pc, long handler) {
    return pc > handler && pc < handler + DEOPT_HANDLER_SIZE;
  }

  /** Where, in bytes above its sp, a deoptimised frame keeps the pc that was replaced. */
  public int originalPcOffset() {
    return originalPcOffset;
  }

  /**
   * Whether a PcDesc has exactly this pc. One follows every call during which the VM may walk the
   * stack.
   */
  public boolean describes(long pc) {
    int index = debugInfo.firstFrom(pc);
    return index < debugInfo.size() && debugInfo.pc(index) == pc;
  }

  /** The pc of the last PcDesc before the closing sentinel. */
  public long lastDescribedPc() {
    return isNativeWrapper() ? codeStart : debugInfo.pc(Math.max(0, debugInfo.size() - 2));
  }

  /** This method's own frame at a bytecode. */
  public int[] frameAt(FrameTable frames, int bytecodeIndex) {
    return new int[] {method.frameId(frames, kind, bytecodeIndex)};
  }

  /**
   * The frames, innermost first, of the first PcDesc after an address; null if they are unreadable.
   * They are exact for the instruction if it is a call, or if {@link DebugInfo#coversAllCode}.
   */
  public int @Nullable [] framesAt(FrameTable frames, long instructionAddress) {
    int scope = scopeAt(instructionAddress);
    return scope == NO_SCOPE ? frameAt(frames, JavaMethod.NO_BYTECODE) : framesOf(frames, scope);
  }

  /** The address of the scope data. A scope is identified by its offset from there. */
  long scopes() {
    return debugInfo.scopes();
  }

  /** The innermost scope of an instruction, or NO_SCOPE. */
  int scopeAt(long instructionAddress) {
    int scope = NO_SCOPE;
    int count = debugInfo.size();
    for (int i = debugInfo.firstFrom(instructionAddress + 1); i < count && scope == NO_SCOPE; i++) {
      scope = debugInfo.innermostScope(i);
    }
    return scope;
  }

  private int @Nullable [] framesOf(FrameTable frames, int innermostScope) {
    IntArrayList ids = new IntArrayList();
    int scope = innermostScope;
    while (scope != NO_SCOPE) {
      DebugInfo.Scope read = debugInfo.scope(scope);
      scope = read.caller();
      JavaMethod scopeMethod = debugInfo.method(read.methodIndex());
      int bytecodeIndex = Math.max(0, read.bytecodeIndex());
      if (scopeMethod == null || ids.size() == MAX_INLINE_DEPTH) {
        return null;
      }
      ids.add(
          scopeMethod.frameId(frames, scope == NO_SCOPE ? kind : FrameKind.INLINED, bytecodeIndex));
    }
    return ids.toArray();
  }
}
