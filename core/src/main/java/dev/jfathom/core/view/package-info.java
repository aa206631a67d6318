/** A profile as the user asked to see it: filtered, named, merged and ranked. */
@NullMarked
package dev.jfathom.core.view;

import org.jspecify.annotations.NullMarked;
