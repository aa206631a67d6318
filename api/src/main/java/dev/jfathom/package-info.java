/** The library that users call. No other package of jfathom is public API. */
@NullMarked
package dev.jfathom;

import org.jspecify.annotations.NullMarked;
