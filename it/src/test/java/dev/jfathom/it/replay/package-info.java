/** Records the committed fixtures, times walks of them, and tests the fixture command. */
package dev.jfathom.it.replay;
