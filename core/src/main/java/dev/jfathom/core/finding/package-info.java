/** What limits a profile, as data. The module {@code formats} puts it into words. */
@NullMarked
package dev.jfathom.core.finding;

import org.jspecify.annotations.NullMarked;
