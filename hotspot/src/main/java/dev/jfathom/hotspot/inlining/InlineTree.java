package dev.jfathom.hotspot.inlining;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.jfathom.hotspot.code.DebugInfo;
import dev.jfathom.hotspot.code.DebugInfo.Scope;
import dev.jfathom.hotspot.code.NMethod;
import dev.jfathom.hotspot.meta.JavaMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled method's safepoints, and the inlined methods that their scopes name. A method that is
 * inlined at two places is two nodes. A position is a node and a bytecode index, packed in an int.
 */
final class InlineTree {
  private static final int INDEX_BITS = 16;
  private static final int MAX_NODES = 1 << 13;
  private static final int MAX_DEPTH = 256;
  private static final int[] NO_NODES = {};

  /** The compiled method. Every other node has a greater number than its caller. */
  static final int ROOT = 0;

  /** An inlined method, with the position of the invoke that it replaced. */
  private record Node(int invoke, int methodIndex) {}

  private final NMethod nmethod;
  private final DebugInfo info;
  private final MethodBodies bodies;
  private final List<Node> nodes = new ArrayList<>(List.of(new Node(0, 0)));
  private final IntObjectHashMap<int[]> nodesByInvoke = new IntObjectHashMap<>();
  private final @Nullable Bytecodes[] bytecodesByNode;
  private final int[] firstSlots;
  private int slots;
  private final int[] pcOffsets;
  private final int[] positions;
  private final boolean[] atMethodEntry;

  /**
   * Reads the scopes. Methods are read when they are first needed.
   *
   * @throws Undecidable if the tables are not valid
   */
  InlineTree(NMethod nmethod, long codeStart, MethodBodies bodies) {
    this.nmethod = nmethod;
    this.bodies = bodies;
    info = nmethod.debugInfo();
    Undecidable.unless(info.size() <= DebugInfo.MAX_SAFEPOINTS);
    IntArrayList pcDescs = new IntArrayList();
    for (int pcDesc = 0; pcDesc < info.size(); pcDesc++) {
      if (info.innermostScope(pcDesc) != DebugInfo.NO_SCOPE) {
        pcDescs.add(pcDesc);
      }
    }
    pcOffsets = new int[pcDescs.size()];
    positions = new int[pcDescs.size()];
    atMethodEntry = new boolean[pcDescs.size()];
    IntIntHashMap positionsByScope = new IntIntHashMap();
    for (int safepoint = 0; safepoint < pcDescs.size(); safepoint++) {
      int scope = info.innermostScope(pcDescs.get(safepoint));
      pcOffsets[safepoint] = (int) (info.pc(pcDescs.get(safepoint)) - codeStart);
      positions[safepoint] = place(scope, 0, positionsByScope);
      atMethodEntry[safepoint] = info.scope(scope).bytecodeIndex() == DebugInfo.METHOD_ENTRY;
    }
    bytecodesByNode = new Bytecodes[nodes.size()];
    firstSlots = new int[nodes.size()];
  }

  static int position(int node, int bytecodeIndex) {
    return node << INDEX_BITS | bytecodeIndex;
  }

  static int nodeOf(int position) {
    return position >>> INDEX_BITS;
  }

  static int indexOf(int position) {
    return position & ((1 << INDEX_BITS) - 1);
  }

  /** Each safepoint's offset from the start of the code. */
  int[] pcOffsets() {
    return pcOffsets;
  }

  int positionOf(int safepoint) {
    return positions[safepoint];
  }

  /** Whether a safepoint comes before its method's first bytecode, which is its position. */
  boolean isAtMethodEntry(int safepoint) {
    return atMethodEntry[safepoint];
  }

  /** The position of the invoke that a node other than the root was inlined for. */
  int invokeOf(int node) {
    return nodes.get(node).invoke();
  }

  /** The nodes that were inlined for an invoke; there can be one for each likely receiver. */
  int[] inlinedAt(int invoke) {
    return nodesByInvoke.getOrDefault(invoke, NO_NODES);
  }

  /** The innermost node that both are in. */
  int commonNode(int one, int other) {
    int outer = Math.min(one, other);
    int inner = Math.max(one, other);
    return outer == inner ? outer : commonNode(outer, nodeOf(invokeOf(inner)));
  }

  JavaMethod method(int node) {
    return node == ROOT
        ? nmethod.method()
        : Undecidable.ifNull(info.method(nodes.get(node).methodIndex()));
  }

  Bytecodes bytecodes(int node) {
    Bytecodes code = bytecodesByNode[node];
    return code != null ? code : readBytecodes(node);
  }

  private Bytecodes readBytecodes(int node) {
    long address =
        node == ROOT ? nmethod.methodAddress() : info.methodAddress(nodes.get(node).methodIndex());
    Bytecodes code = Undecidable.ifNull(bodies.of(method(node), address));
    bytecodesByNode[node] = code;
    firstSlots[node] = slots;
    slots += code.size();
    return code;
  }

  /** A number for each position. The numbers are dense, so they can index an array. */
  int slotOf(int position) {
    Undecidable.unless(indexOf(position) < bytecodes(nodeOf(position)).size());
    return firstSlots[nodeOf(position)] + indexOf(position);
  }

  int opcodeAt(int position) {
    return bytecodes(nodeOf(position)).opcode(indexOf(position));
  }

  /** The position of a scope, for which it and its callers are added to the tree. */
  private int place(int offset, int depth, IntIntHashMap positionsByScope) {
    if (positionsByScope.containsKey(offset)) {
      return positionsByScope.get(offset);
    }
    Scope scope = info.scope(offset);
    int index = Math.max(0, scope.bytecodeIndex());
    Undecidable.unless(depth < MAX_DEPTH && index == indexOf(index));
    int node =
        scope.caller() == DebugInfo.NO_SCOPE
            ? ROOT
            : add(
                new Node(place(scope.caller(), depth + 1, positionsByScope), scope.methodIndex()));
    positionsByScope.put(offset, position(node, index));
    return position(node, index);
  }

  private int add(Node node) {
    int[] inlined = inlinedAt(node.invoke());
    for (int known : inlined) {
      if (nodes.get(known).methodIndex() == node.methodIndex()) {
        return known;
      }
    }
    Undecidable.unless(nodes.size() < MAX_NODES);
    int[] more = Arrays.copyOf(inlined, inlined.length + 1);
    more[inlined.length] = nodes.size();
    nodesByInvoke.put(node.invoke(), more);
    nodes.add(node);
    return nodes.size() - 1;
  }
}
