package dev.jfathom.hotspot.inlining;

import dev.jfathom.hotspot.meta.Opcodes;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Tells what the safepoints among a compiled method's blocks are. */
final class Safepoints {
  /** What a block does. */
  enum Kind {
    /** A poll, or an instruction that may throw. Control goes on after it. */
    IN_LINE,
    /** The call that an invoke was compiled to. */
    JAVA_CALL,
    /** A call that leaves C2's code for the interpreter, and never returns. */
    UNCOMMON_TRAP,
    /** A call into the VM, which may or may not return. */
    RUNTIME_CALL
  }

  private final InlineTree tree;
  private final FlowGraph graph;
  private final IntFunction<String> calledBlob;
  private final @Nullable Kind[] kinds;

  /** The blocks of all calls that are safepoints, in the order of their positions. */
  private final char[] calls;

  /**
   * {@code calledBlob} maps a call's end offset to the name of its target blob; empty if unknown.
   */
  Safepoints(InlineTree tree, FlowGraph graph, IntFunction<String> calledBlob) {
    this.tree = tree;
    this.graph = graph;
    this.calledBlob = calledBlob;
    kinds = new Kind[tree.pcOffsets().length];
    long[] sorted = new long[kinds.length];
    int count = 0;
    for (int block = 0; block < graph.size(); block++) {
      if (isSafepoint(block) && graph.endsInCall(block)) {
        sorted[count++] = (long) positionOf(block) << Character.SIZE | block;
      }
    }
    Arrays.sort(sorted, 0, count);
    calls = new char[count];
    for (int i = 0; i < count; i++) {
      calls[i] = (char) sorted[i];
    }
  }

  boolean isSafepoint(int block) {
    return graph.safepoint(block) != FlowGraph.NONE;
  }

  int positionOf(int block) {
    return tree.positionOf(graph.safepoint(block));
  }

  Kind kindOf(int block) {
    Kind kind = kinds[graph.safepoint(block)];
    if (kind == null) {
      kind = classify(block);
      kinds[graph.safepoint(block)] = kind;
    }
    return kind;
  }

  /**
   * Whether control surely continues after the block. If not, the next block may be unrelated code.
   */
  boolean surelyGoesOn(int block) {
    return kindOf(block) == Kind.IN_LINE || kindOf(block) == Kind.JAVA_CALL;
  }

  /** Whether a call was compiled for the invoke at a position. */
  boolean isCalled(int invoke) {
    for (int i = firstCallFrom(invoke); i < calls.length && positionOf(calls[i]) == invoke; i++) {
      if (kindOf(calls[i]) == Kind.JAVA_CALL) {
        return true;
      }
    }
    return false;
  }

  private int firstCallFrom(int position) {
    int low = 0;
    int high = calls.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (positionOf(calls[middle]) < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private Kind classify(int block) {
    if (!graph.endsInCall(block)) {
      return Kind.IN_LINE;
    }
    String blob = calledBlob.apply(tree.pcOffsets()[graph.safepoint(block)]);
    if (blob.equals("UncommonTrapBlob")) {
      return Kind.UNCOMMON_TRAP;
    }
    // C1's stubs are named "x Runtime1 stub" up to 23, and "C1 Runtime x" after that.
    boolean isRuntime =
        blob.contains("Runtime1")
            || blob.startsWith("C1 Runtime")
            || tree.isAtMethodEntry(graph.safepoint(block))
            || !Opcodes.isInvoke(tree.opcodeAt(positionOf(block)));
    return isRuntime ? Kind.RUNTIME_CALL : Kind.JAVA_CALL;
  }
}
