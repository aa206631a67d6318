package dev.jfathom.recorder.count;

import java.util.Map;

/**
 * What was found in a TLAB that was picked at random.
 *
 * @param hitNanos when its first object was seen
 * @param bytes by kind, divided by the chance with which the TLAB was picked
 */
record TlabContents(long hitNanos, Map<Kind, Double> bytes) {}
