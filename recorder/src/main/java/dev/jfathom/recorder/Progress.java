package dev.jfathom.recorder;

import java.time.Duration;
import java.util.List;

/**
 * How far a recording has got.
 *
 * @param obstacles a line for each cause that keeps an event from being recorded so far
 */
public record Progress(Duration elapsed, long samples, long lost, List<String> obstacles) {}
