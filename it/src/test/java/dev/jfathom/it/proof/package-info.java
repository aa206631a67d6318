/** Checks of walked stacks against truths that owe nothing to the walker. */
package dev.jfathom.it.proof;
