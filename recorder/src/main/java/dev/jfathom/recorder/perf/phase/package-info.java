/**
 * Samples the start of each thread's CPU time without bias.
 *
 * <p>Perf's ordinary event first fires when a thread has used a whole interval on one CPU. A thread
 * that uses less is never sampled, and neither is a server whose work is spread over many such
 * threads. An unbiased timer would start at a random point of its period, which perf cannot do. So
 * a second event, the <em>phase timer</em>, gets a random period p between 0 and the interval I. Of
 * its samples the first is kept, and then those nearest to p + I, p + 2I and so on:
 *
 * <pre>
 * CPU time of the thread   0         I         2I        3I
 * phase timer              |  x  .  .  x  .  .  .  x  .            x kept, . discarded
 * ordinary event           |         .         .         ?         x         x
 * </pre>
 *
 * <p>Every moment then has the same chance of being sampled. Once a thread has shown that it uses
 * many intervals, the ordinary event takes over at one of its own samples. That sample lies on the
 * boundary between the two, so it is kept with a chance of one half.
 *
 * <p>A thread that exists gets timers of its own. A thread may also end before its start is
 * reported, so a thread that starts others gets timers for them to inherit, whose period is drawn
 * again and again. Threads that outlive a burst of starts then get timers of their own.
 */
@NullMarked
package dev.jfathom.recorder.perf.phase;

import org.jspecify.annotations.NullMarked;
