/** Classes that all modules share and that fit no narrower package. */
@NullMarked
package dev.jfathom.core;

import org.jspecify.annotations.NullMarked;
