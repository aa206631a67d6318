package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.hotspot.meta.Opcodes;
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
  private final IntObjectHashMap<IntArrayList> callsByPosition = new IntObjectHashMap<>();

  /**
   * {@code calledBlob} maps a call's end offset to the name of its target blob; empty if unknown.
   */
  Safepoints(InlineTree tree, FlowGraph graph, IntFunction<String> calledBlob) {
    this.tree = tree;
    this.graph = graph;
    this.calledBlob = calledBlob;
    kinds = new Kind[graph.size()];
    for (int block = 0; block < graph.size(); block++) {
      if (isSafepoint(block) && graph.endsInCall(block)) {
        if (!callsByPosition.containsKey(positionOf(block))) {
          callsByPosition.put(positionOf(block), new IntArrayList(1));
        }
        callsByPosition.get(positionOf(block)).add(block);
      }
    }
  }

  boolean isSafepoint(int block) {
    return graph.safepoint(block) != FlowGraph.NONE;
  }

  int positionOf(int block) {
    return tree.positionOf(graph.safepoint(block));
  }

  Kind kindOf(int block) {
    Kind kind = kinds[block];
    if (kind == null) {
      kind = classify(block);
      kinds[block] = kind;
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
    IntArrayList calls = callsByPosition.get(invoke);
    for (int i = 0; calls != null && i < calls.size(); i++) {
      if (kindOf(calls.get(i)) == Kind.JAVA_CALL) {
        return true;
      }
    }
    return false;
  }

  private Kind classify(int block) {
    if (!graph.endsInCall(block)) {
      return Kind.IN_LINE;
    }
    String blob = calledBlob.apply(graph.end(block));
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
