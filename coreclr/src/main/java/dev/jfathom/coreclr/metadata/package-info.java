/**
 * The metadata of assemblies (ECMA-335, partition II) and of portable PDBs. It is read on demand,
 * and may be damaged: what cannot be read is 0 or empty.
 */
@NullMarked
package dev.jfathom.coreclr.metadata;

import org.jspecify.annotations.NullMarked;
