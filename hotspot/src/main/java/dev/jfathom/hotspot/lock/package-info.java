/** Monitors and other locks: their objects, and who owns them. */
@NullMarked
package dev.jfathom.hotspot.lock;

import org.jspecify.annotations.NullMarked;
