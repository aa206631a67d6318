/** Tests on real .NET runtimes. */
@NullMarked
package dev.jfathom.it.dotnet;

import org.jspecify.annotations.NullMarked;
