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

  /** Where some code keeps its frame pointer instead; -1 if all code agrees on one. */
  default int secondFpRegister() {
    return -1;
  }

  /** The general register that instructions give this number; -1 if there is none. */
  default int registerNumbered(int number) {
    return number >= 0 && number < registerCount() ? number : -1;
  }

  /** Where a call leaves its return address; -1 if it pushes it. */
  default int linkRegister() {
    return -1;
  }

  /** Where a C function has one of its first four arguments on entry; -1 if on the stack. */
  default int argumentRegister(int index) {
    return -1;
  }

  /** The bits of a return address that are no signature, in a thread that has this sp. */
  default long codeAddressMask(long sp) {
    return -1;
  }

  /** The registers that a C function gives back unchanged. */
  long calleeSaved();

  /** Whether the instruction that ends at this address can be a call. */
  boolean followsCall(Memory code, long address);

  /** The function that the call before a return address enters; 0 if the code does not tell. */
  default long calledFunction(Memory code, long returnAddress) {
    return 0;
  }

  /** The instruction that always runs right after this one; 0 after a branch, or if unknown. */
  default long nextInstruction(Memory code, long address) {
    return 0;
  }

  /** Whether the instruction there puts its own address in a register. */
  default boolean takesOwnAddress(Memory code, long address) {
    return false;
  }

  /**
   * For a pc in code that returns from a signal handler and needs no unwind table to be known: how
   * far above sp the kernel has saved the registers, in DWARF's order. Otherwise -1.
   */
  default int savedBySignal(Memory code, long pc) {
    return -1;
  }

  /** Whether the code at this pc ends its thread at once, as it does where a thread begins. */
  default boolean exitsThread(Memory code, long pc) {
    return false;
  }

  /** Where the function with this return address seems to begin; 0 if the code does not tell. */
  default long prologueBefore(Memory code, long returnAddress) {
    return 0;
  }

  /** The bits of a return address or of a function's address that select an instruction set. */
  default long modeBits() {
    return 0;
  }

  /** Adds those bits to the address of an instruction, judging by the code around it. */
  default long withMode(Memory code, long address) {
    return address;
  }

  CodeTracer newTracer();
}
