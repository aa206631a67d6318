package dev.jfathom.core.diff;

/**
 * The weights of numbered things, such as stacks or methods, in two profiles. The unit is the
 * typical weight of a sample in the same profile, so where all samples weigh the same these are
 * counts.
 */
final class Tallies {
  final double[] before;
  final double[] after;

  /** The sum of the squared weights of independent observations, over both profiles. */
  final double[] squares;

  Tallies(int size) {
    before = new double[size];
    after = new double[size];
    squares = new double[size];
  }

  int size() {
    return squares.length;
  }

  boolean isEmpty(int index) {
    return squares[index] == 0;
  }

  void add(int index, Tallies source, int sourceIndex) {
    before[index] += source.before[sourceIndex];
    after[index] += source.after[sourceIndex];
    squares[index] += source.squares[sourceIndex];
  }
}
