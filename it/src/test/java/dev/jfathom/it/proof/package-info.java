/** Checks of walked stacks against oracles that are independent of the walker. */
package dev.jfathom.it.proof;
