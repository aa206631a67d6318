package dev.jfathom.core.profile;

/** The samples of one event. */
public record Series(Event event, Samples samples) {}
