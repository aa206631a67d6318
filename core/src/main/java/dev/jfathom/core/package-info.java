/** What every module shares that fits no narrower package. */
@NullMarked
package dev.jfathom.core;

import org.jspecify.annotations.NullMarked;
