/** Test helpers for fixtures. The module {@code it} gets them from this module's test jar. */
package dev.jfathom.process.testing;
