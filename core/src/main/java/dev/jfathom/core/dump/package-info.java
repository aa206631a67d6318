/** What a thread dump holds, and the deadlocks in it. */
@NullMarked
package dev.jfathom.core.dump;

import org.jspecify.annotations.NullMarked;
