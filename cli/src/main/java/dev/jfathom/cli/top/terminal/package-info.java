/** Styled lines going out to a terminal, and keys coming in. Only this package uses JLine. */
@NullMarked
package dev.jfathom.cli.top.terminal;

import org.jspecify.annotations.NullMarked;
