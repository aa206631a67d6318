/**
 * What a managed runtime, such as a JVM, provides so that its processes can be read. A runtime's
 * module implements {@link dev.jfathom.core.runtime.RuntimeProvider}, and no other code names it.
 */
@NullMarked
package dev.jfathom.core.runtime;

import org.jspecify.annotations.NullMarked;
