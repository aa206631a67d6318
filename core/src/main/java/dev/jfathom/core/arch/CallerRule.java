package dev.jfathom.core.arch;

/**
 * Where a frame's caller is, as {@link Expression}s. A rule depends only on the pc, so it can be
 * cached.
 *
 * @param secondFp see {@link Architecture#secondFpRegister()}
 */
public record CallerRule(long pc, long sp, long fp, long secondFp) {
  public CallerRule(long pc, long sp, long fp) {
    this(pc, sp, fp, Expression.UNKNOWN);
  }
}
