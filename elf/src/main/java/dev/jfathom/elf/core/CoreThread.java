package dev.jfathom.elf.core;

import dev.jfathom.core.arch.Registers;

/** A thread as it was when the core was written. Its id is the one that the kernel or gdb saw. */
public record CoreThread(int id, Registers registers) {}
