package dev.jfathom.hotspot.inlining;

import static dev.jfathom.hotspot.inlining.InlineTree.ROOT;
import static dev.jfathom.hotspot.inlining.InlineTree.indexOf;
import static dev.jfathom.hotspot.inlining.InlineTree.nodeOf;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.frame.InlinedCode;
import dev.jfathom.core.frame.Routine;
import dev.jfathom.hotspot.inlining.Candidates.Found;
import dev.jfathom.hotspot.meta.Callees.Callee;
import dev.jfathom.hotspot.meta.JavaMethod;
import dev.jfathom.hotspot.meta.Opcodes;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns the bytecodes that an instruction can belong to into the frames that they have in common.
 *
 * @param rootKind that of the compiled method's own frame
 */
record KnownFrames(InlineTree tree, MethodBodies bodies, FrameTable frames, FrameKind rootKind) {
  /** The most methods that one {@code [inlined code]} marker names. */
  private static final int MAX_NAMES = 12;

  /** The shared frames, innermost first. */
  int[] of(Found found) {
    int[] positions = withCode(found);
    int node = nodeOf(positions[0]);
    for (int position : positions) {
      node = tree.commonNode(node, nodeOf(position));
    }
    IntArrayList ids = new IntArrayList();
    if (!areAllOwnCode(found, positions, node)) {
      ids.add(frames.intern(InlinedCode.among(names(found, positions, node))));
    }
    ids.add(frameOf(node, positions));
    for (int inner = node; inner != ROOT; inner = nodeOf(tree.invokeOf(inner))) {
      int invoke = tree.invokeOf(inner);
      ids.add(frameAt(nodeOf(invoke), indexOf(invoke)));
    }
    return ids.toArray();
  }

  private boolean areAllOwnCode(Found found, int[] positions, int node) {
    for (int position : positions) {
      if (nodeOf(position) != node || hidesMethod(found, position)) {
        return false;
      }
    }
    return true;
  }

  /** Leaves out the bytecodes for which compilers emit nothing, unless that leaves none. */
  private int[] withCode(Found found) {
    int[] all = found.positions();
    Arrays.sort(all);
    IntArrayList kept = new IntArrayList(all.length);
    for (int position : all) {
      if (hasCode(position)) {
        kept.add(position);
      }
    }
    return kept.isEmpty() ? all : kept.toArray();
  }

  private boolean hasCode(int position) {
    int opcode = tree.opcodeAt(position);
    boolean leavesFrame = nodeOf(position) == ROOT && Opcodes.isReturn(opcode);
    // C1 counts the calls of each method at its entry, even of one that it inlines.
    boolean countsCall = rootKind == FrameKind.BASELINE && indexOf(position) == 0;
    return leavesFrame || countsCall || !Opcodes.needsNoCode(opcode);
  }

  /** Whether a method can have been inlined at a position although no scope names it. */
  private boolean hidesMethod(Found found, int position) {
    if (!Opcodes.isInvoke(tree.opcodeAt(position))
        || tree.inlinedAt(position).length > 0
        || found.isOnlyCalled().test(position)) {
      return false;
    }
    Callee callee = bodies.calledAt(tree.bytecodes(nodeOf(position)), indexOf(position));
    return callee == null || hasCode(callee);
  }

  /** A native method that is not called is an intrinsic, whose code counts as its caller's. */
  private boolean hasCode(Callee callee) {
    if (callee.method() != null && callee.method().isNative()) {
      return false;
    }
    Bytecodes code = bodies.of(callee);
    return code == null || code.size() > 1;
  }

  /** The methods inside a node that the positions are in or call, callers before their callees. */
  private List<Routine> names(Found found, int[] positions, int node) {
    Set<Routine> names = new LinkedHashSet<>();
    for (int position : positions) {
      if (names.size() < MAX_NAMES && nodeOf(position) != node) {
        names.add(tree.method(nodeOf(position)).routine());
      }
      if (names.size() < MAX_NAMES && hidesMethod(found, position)) {
        addCallees(tree.bytecodes(nodeOf(position)), indexOf(position), names);
      }
    }
    return List.copyOf(names);
  }

  /**
   * Adds the names of an invoke's callee and of its callees. It has no safepoint, so whatever it
   * calls in turn has been inlined too.
   */
  private void addCallees(Bytecodes caller, int invoke, Set<Routine> names) {
    Callee callee = names.size() < MAX_NAMES ? bodies.calledAt(caller, invoke) : null;
    if (callee == null || !hasCode(callee) || !names.add(callee.routine())) {
      return;
    }
    Bytecodes code = bodies.of(callee);
    if (code != null) {
      for (int inner : code.invokes()) {
        addCallees(code, inner, names);
      }
    }
  }

  /** The current bytecode index in a node's frame while the code at a position runs. */
  private int indexIn(int node, int position) {
    return nodeOf(position) == node
        ? indexOf(position)
        : indexIn(node, tree.invokeOf(nodeOf(position)));
  }

  /** The node's frame. It has a bytecode index or a line only if all the positions agree on it. */
  private int frameOf(int node, int[] positions) {
    int firstIndex = indexIn(node, positions[0]);
    int id = frameAt(node, firstIndex);
    Frame first = frames.get(id);
    boolean isOneBytecode = true;
    for (int position : positions) {
      int index = indexIn(node, position);
      if (index != firstIndex) {
        isOneBytecode = false;
        Frame other = frames.get(frameAt(node, index));
        if (other.line() != first.line() || !other.routine().equals(first.routine())) {
          return frameAt(node, JavaMethod.NO_BYTECODE);
        }
      }
    }
    return isOneBytecode ? id : frames.intern(first.at(first.line(), JavaMethod.NO_BYTECODE));
  }

  private int frameAt(int node, int bytecodeIndex) {
    return tree.method(node)
        .frameId(frames, node == ROOT ? rootKind : FrameKind.INLINED, bytecodeIndex);
  }
}
