/** Stored profiles: written while recording, and read from other profilers. */
package dev.jfathom.it.stored;
