package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.InlinedCode;
import java.util.List;

/** Counts how often the frames of one compiled method are those that the oracle gives. */
final class Agreement {
  int samples;
  int marked;

  /** Unmarked samples whose methods, from the compiled one to the leaf, are the oracle's. */
  int rightLeaves;

  /** Marked samples whose known methods are the outermost of the oracle's. */
  int rightCallers;

  /** Unmarked samples with a line, and those of them where it is the oracle's. */
  int lines;

  int rightLines;

  /**
   * Marked samples that the oracle puts in an inlined method, and those whose marker lists that
   * method.
   */
  int hidden;

  int named;

  /** Both are outermost first, from the compiled method on. */
  void add(List<Frame> truth, List<Frame> frames) {
    samples++;
    Frame top = frames.getLast();
    if (!InlinedCode.is(top)) {
      boolean isRight = methods(frames).equals(methods(truth));
      rightLeaves += isRight ? 1 : 0;
      lines += top.line() > 0 ? 1 : 0;
      rightLines += top.line() > 0 && isRight && top.line() == truth.getLast().line() ? 1 : 0;
      return;
    }
    marked++;
    int known = frames.size() - 1;
    if (truth.size() >= known
        && methods(truth.subList(0, known)).equals(methods(frames.subList(0, known)))) {
      rightCallers++;
      if (truth.size() > known) {
        hidden++;
        named += methods(InlinedCode.methods(top)).contains(methods(truth).getLast()) ? 1 : 0;
      }
    }
  }

  int unmarked() {
    return samples - marked;
  }

  @Override
  public String toString() {
    return "%d samples, %s marked; agreeing: %s of unmarked leaves, %s of the frames under a mark,"
            .formatted(
                samples,
                percent(marked, samples),
                percent(rightLeaves, unmarked()),
                percent(rightCallers, marked))
        + " %s of %d lines; %s of hidden leaves named"
            .formatted(percent(rightLines, lines), lines, percent(named, hidden));
  }

  private static List<String> methods(List<Frame> frames) {
    return frames.stream().map(f -> f.routine().owner() + '.' + f.routine().name()).toList();
  }

  private static String percent(int part, int whole) {
    return "%.1f%%".formatted(100.0 * part / whole);
  }
}
