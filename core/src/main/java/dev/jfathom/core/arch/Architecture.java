package dev.jfathom.core.arch;

import dev.jfathom.core.memory.Memory;
import java.util.List;

/** A target's CPU. Registers go by their DWARF numbers, and sets of them are bit masks. */
public interface Architecture {
  /** As users know it, such as {@code x86-64}. */
  String cpuName();

  /** As {@code e_machine} numbers it. */
  int elfMachine();

  int wordSize();

  int registerCount();

  /** In lower case, by their numbers. */
  List<String> registerNames();

  int pcRegister();

  int spRegister();

  int fpRegister();

  /** The registers that a C function gives back unchanged. */
  long calleeSaved();

  /** Whether the instruction that ends at this address can be a call. */
  boolean followsCall(Memory code, long address);

  CodeTracer newTracer();
}
