/** The code cache: blobs, the debug information of compiled methods, and names of stubs. */
@NullMarked
package dev.jfathom.hotspot.code;

import org.jspecify.annotations.NullMarked;
