package dev.jfathom.recorder.stop;

import dev.jfathom.core.walk.StackSnapshot;

/** What one hold gave. It reaches the sink uncopied, with its saved data, and is then reused. */
final class HeldSample {
  final StackSnapshot snapshot = new StackSnapshot();
  int count;
  boolean inSystemCall;

  /** The thread's kernel name if that has changed, else empty. */
  String newName = "";

  long usedBytes() {
    return (long) snapshot.stackLength() + snapshot.saved().size();
  }

  long capacity() {
    return (long) snapshot.stackCapacity() + snapshot.saved().bytes().length;
  }
}
