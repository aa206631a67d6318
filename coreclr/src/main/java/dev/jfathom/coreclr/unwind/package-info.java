/** Unwinds managed code and stubs at any instruction. */
@NullMarked
package dev.jfathom.coreclr.unwind;

import org.jspecify.annotations.NullMarked;
