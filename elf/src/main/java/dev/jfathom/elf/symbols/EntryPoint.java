package dev.jfathom.elf.symbols;

/**
 * Where a function starts.
 *
 * @param name as the linker knows it, without a version
 * @param local whether other files cannot link to it
 * @param indirect whether the code there only picks an implementation for the loader
 */
public record EntryPoint(String name, long address, boolean local, boolean indirect) {}
