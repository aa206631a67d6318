/**
 * Works out which frames an instruction belongs to when its compiled method has debug information
 * only at safepoints, as is the case without {@code DebugNonSafepoints}.
 *
 * <p>The machine code tells which safepoints can come directly before and after the instruction
 * ({@code FlowGraph}). Each safepoint has a position in the bytecodes of the compiled method or of
 * one inlined into it ({@code InlineTree}). The instruction belongs to a bytecode that lies on a
 * path from each preceding safepoint to each following one ({@code BytecodePaths}, {@code
 * Candidates}). The frames that all those bytecodes share are reported, and the rest is shown as
 * {@code [inlined code]} ({@code KnownFrames}).
 *
 * <p>The bytecodes are needed because a method that is inlined with no safepoint in it appears in
 * no table of the compiled method. The only sign of it is an invoke for which no call was compiled.
 */
@NullMarked
package dev.jfathom.hotspot.inlining;

import org.jspecify.annotations.NullMarked;
