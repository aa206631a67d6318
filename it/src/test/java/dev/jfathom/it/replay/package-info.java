/** Records the committed fixtures, and tests the unwinders on them. */
package dev.jfathom.it.replay;
