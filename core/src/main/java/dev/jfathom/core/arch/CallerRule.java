package dev.jfathom.core.arch;

/** Where a frame's caller is, as three {@link Expression}s. Holds for one pc, so it is cached. */
public record CallerRule(long pc, long sp, long fp) {}
