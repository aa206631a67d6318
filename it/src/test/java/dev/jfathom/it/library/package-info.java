/** The public library and its examples, on real JVMs. */
package dev.jfathom.it.library;
