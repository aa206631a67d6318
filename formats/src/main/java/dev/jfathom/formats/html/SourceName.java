package dev.jfathom.formats.html;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.frame.Routine;

/**
 * The source file of a routine, as the target names it. The names are untrusted, so they are only
 * compared with those of real files, and never used as a path.
 *
 * @param packageName with dots; empty if there is none
 * @param file empty if unknown
 * @param outermostClass without its package; empty for code that is not Java
 */
record SourceName(String packageName, String file, String outermostClass) {
  static SourceName of(Frame frame) {
    Routine routine = frame.routine();
    String owner = frame.isJava() ? frame.ownerInSource() : "";
    int lastDot = owner.lastIndexOf('.');
    int nested = owner.indexOf('$', lastDot + 1);
    return new SourceName(
        owner.substring(0, Math.max(lastDot, 0)),
        routine.sourceFile(),
        owner.substring(lastDot + 1, nested < 0 ? owner.length() : nested));
  }

  /** The file name, guessed from the class if unknown: other profilers record only line numbers. */
  String likelyFile() {
    return file.isEmpty() ? outermostClass + ".java" : file;
  }
}
