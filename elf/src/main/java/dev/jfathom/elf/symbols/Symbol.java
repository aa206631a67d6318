package dev.jfathom.elf.symbols;

/**
 * A function.
 *
 * @param name as the linker knows it, without a version
 * @param address where it starts, odd for Thumb code
 * @param pltEntry whether this is only the stub that jumps to the function of that name
 */
public record Symbol(String name, long address, boolean pltEntry) {}
