/** Core files, and the public library with its examples, on real JVMs. */
package dev.jfathom.it.library;
