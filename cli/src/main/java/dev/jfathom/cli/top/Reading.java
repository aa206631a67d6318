package dev.jfathom.cli.top;

import java.time.Duration;

/**
 * The figures at one moment, which no later slice changes.
 *
 * @param isAll whether they cover all that is kept, and not only the recent past
 * @param elapsed since the recording began
 */
record Reading(Digest digest, boolean isAll, Duration elapsed) {}
