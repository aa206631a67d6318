/**
 * Where HotSpot keeps things, read once from the tables that it exports. A release is recognised by
 * the names that it has, because update releases change layouts too. No other package looks up a
 * name in those tables.
 */
@NullMarked
package dev.jfathom.hotspot.layout;

import org.jspecify.annotations.NullMarked;
