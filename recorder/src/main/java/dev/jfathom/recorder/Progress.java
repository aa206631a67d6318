package dev.jfathom.recorder;

import java.time.Duration;

/** How far a recording has got. */
public record Progress(Duration elapsed, long samples, long lost) {}
