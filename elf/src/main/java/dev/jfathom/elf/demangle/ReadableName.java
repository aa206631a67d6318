package dev.jfathom.elf.demangle;

/**
 * A symbol as people read it.
 *
 * @param name qualified, with template arguments but no return type
 * @param signature what follows the name, as {@code (int) const}; empty if the symbol has none
 * @param isCpp whether the symbol is mangled as C++, even if it had to stay so
 */
public record ReadableName(String name, String signature, boolean isCpp) {}
