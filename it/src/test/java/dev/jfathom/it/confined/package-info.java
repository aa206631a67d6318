/** Targets that are hard to reach: few rights, containers, and files that are missing or traps. */
package dev.jfathom.it.confined;
