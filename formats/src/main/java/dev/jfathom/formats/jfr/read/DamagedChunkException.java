package dev.jfathom.formats.jfr.read;

/** A chunk's bytes contradict each other. The chunks around it may still be good. */
final class DamagedChunkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  DamagedChunkException(String problem) {
    super(problem);
  }
}
