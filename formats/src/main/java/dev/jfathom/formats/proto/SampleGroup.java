package dev.jfathom.formats.proto;

import com.google.protobuf.CodedOutputStream;
import dev.jfathom.core.profile.ThreadState;
import java.util.Locale;

/**
 * The totals of the rows that have one stack, thread and state. Both formats call that a sample.
 */
final class SampleGroup {
  /** The stack's number in the view's table. */
  final int stack;

  final int thread;
  private final ThreadState state;
  private int rows;
  private long count;
  private long weight;
  private long bytesOfWeights;

  SampleGroup(int stack, int thread, ThreadState state) {
    this.stack = stack;
    this.thread = thread;
    this.state = state;
  }

  void addRow(int itsCount, long itsWeight) {
    rows++;
    count += itsCount;
    weight += itsWeight;
    bytesOfWeights += CodedOutputStream.computeInt64SizeNoTag(itsWeight);
  }

  int rows() {
    return rows;
  }

  long count() {
    return count;
  }

  long weight() {
    return weight;
  }

  /** The size of a packed list of the rows' weights. */
  long bytesOfWeights() {
    return bytesOfWeights;
  }

  String stateName() {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
