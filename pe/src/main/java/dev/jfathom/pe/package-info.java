/**
 * PE images, as Windows and .NET use them, and their x64 unwind codes. Everything is read through a
 * {@code MemoryReader}, on demand, and may be damaged.
 */
@NullMarked
package dev.jfathom.pe;

import org.jspecify.annotations.NullMarked;
