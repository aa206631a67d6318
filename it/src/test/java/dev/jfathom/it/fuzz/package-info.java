/** Damaged and generated inputs for each reader of untrusted bytes, in tests and under Jazzer. */
package dev.jfathom.it.fuzz;
