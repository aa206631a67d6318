/**
 * CoreCLR, the runtime of .NET 8 and later. Files named in comments are under {@code src/coreclr}
 * in its sources.
 */
@NullMarked
package dev.jfathom.coreclr;

import org.jspecify.annotations.NullMarked;
