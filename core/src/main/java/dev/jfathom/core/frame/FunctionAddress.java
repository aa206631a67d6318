package dev.jfathom.core.frame;

/**
 * Where a native function is in its binary, so that it can be named later from debug symbols. It is
 * the function's address and not the sampled instruction's: a binary then has no more frames than
 * functions.
 *
 * @param start the link-time address, as {@code nm} prints it; 0 if neither a symbol nor the unwind
 *     table tells where the function starts
 */
public record FunctionAddress(CodeSegment segment, long start) {
  /** For code of which only the binary is known. */
  public static FunctionAddress somewhereIn(String buildId) {
    return new FunctionAddress(new CodeSegment(buildId, 0, 0, 0), 0);
  }
}
