/** Profiles programs whose true profile is known, on every JDK, and compares. */
package dev.jfathom.it.accuracy;
