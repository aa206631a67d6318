/** Tests on an emulated aarch64 machine, which {@code scripts/test-guest} runs. */
package dev.jfathom.it.guest;
