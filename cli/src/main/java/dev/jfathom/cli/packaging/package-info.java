/** Programs that the build runs to finish the jar and the package. They are not shipped. */
@NullMarked
package dev.jfathom.cli.packaging;

import org.jspecify.annotations.NullMarked;
