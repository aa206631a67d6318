/**
 * Where the runtime keeps things: from its contract descriptor, and from tables for what that
 * lacks.
 */
@NullMarked
package dev.jfathom.coreclr.layout;

import org.jspecify.annotations.NullMarked;
