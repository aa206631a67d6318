/**
 * The runtime's modules, types, methods and objects, which lead to the metadata that names them.
 */
@NullMarked
package dev.jfathom.coreclr.type;

import org.jspecify.annotations.NullMarked;
