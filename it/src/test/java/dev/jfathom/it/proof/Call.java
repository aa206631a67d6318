package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.FrameKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Two Java frames with no other Java frame between them.
 *
 * @param throughVm whether native code lies between them
 */
record Call(Frame caller, Frame callee, boolean throughVm) {
  /** The calls in a stack whose outermost frame comes first. */
  static List<Call> in(List<Frame> stack) {
    List<Call> calls = new ArrayList<>();
    Frame caller = null;
    boolean throughVm = false;
    for (Frame frame : stack) {
      if (frame.isManaged()) {
        if (caller != null) {
          calls.add(new Call(caller, frame, throughVm));
        }
        caller = frame;
        throughVm = false;
      } else {
        throughVm |= frame.kind() != FrameKind.STUB;
      }
    }
    return calls;
  }

  /** A damaged stack, in which the caller is lost (0 copies) or doubled (2). */
  List<Frame> withCopiesOfCaller(List<Frame> stack, int copies) {
    List<Frame> damaged = new ArrayList<>(stack);
    int index = damaged.indexOf(caller);
    damaged.remove(index);
    damaged.addAll(index, Collections.nCopies(copies, caller));
    return damaged;
  }

  static String describe(Frame frame) {
    String name = frame.routine().owner() + "." + frame.routine().name();
    return frame.isManaged() ? name + "@" + frame.bytecodeIndex() + " " + frame.kind() : name;
  }

  @Override
  public String toString() {
    return describe(caller) + (throughVm ? " > the VM > " : " > ") + describe(callee);
  }
}
