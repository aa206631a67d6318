/** What Linux does differently for each CPU: system calls, and how it hands out registers. */
@NullMarked
package dev.jfathom.linux.abi;

import org.jspecify.annotations.NullMarked;
