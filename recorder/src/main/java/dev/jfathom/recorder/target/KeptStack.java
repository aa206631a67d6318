package dev.jfathom.recorder.target;

import dev.jfathom.core.profile.StackTable;

/** A stack that can be used again in a later slice, which numbers its stacks anew. */
public final class KeptStack {
  StackTable table;
  int number;

  KeptStack(StackTable table, int number) {
    this.table = table;
    this.number = number;
  }
}
