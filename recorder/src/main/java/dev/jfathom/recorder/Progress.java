package dev.jfathom.recorder;

import java.time.Duration;
import java.util.List;

/**
 * How far a recording has got.
 *
 * @param obstacles one line for each problem that has prevented recording an event so far
 */
public record Progress(Duration elapsed, long samples, long lost, List<String> obstacles) {}
