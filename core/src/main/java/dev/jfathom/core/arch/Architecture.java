package dev.jfathom.core.arch;

import dev.jfathom.core.memory.Memory;
import java.util.List;

/**
 * A target's CPU. Registers are identified by their DWARF numbers, and sets of them are bit masks.
 */
public interface Architecture {
  /** The name that users know, such as {@code x86-64}. */
  String cpuName();

  /** The CPU's number in an ELF header's {@code e_machine}. */
  int elfMachine();

  int wordSize();

  int registerCount();

  /** The names in lower case, indexed by register number. */
  List<String> registerNames();

  int pcRegister();

  int spRegister();

  int fpRegister();

  /** The register that some code uses as its frame pointer instead (r7 in Thumb); -1 if none. */
  default int secondFpRegister() {
    return -1;
  }

  /** Maps a register number in an instruction to its DWARF number; -1 if there is none. */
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

  /**
   * The mask that strips pointer authentication from return addresses, for a thread with this sp.
   */
  default long codeAddressMask(long sp) {
    return -1;
  }

  /** The registers that a C function preserves. */
  long calleeSaved();

  /** Whether the instruction that ends at this address can be a call. */
  boolean followsCall(Memory code, long address);

  /** The target of the call before a return address; 0 if it cannot be determined from the code. */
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
   * If the pc is in a signal return trampoline that can be recognised without an unwind table,
   * returns the offset from sp at which the kernel saved the registers, in DWARF order. Otherwise
   * returns -1.
   */
  default int savedBySignal(Memory code, long pc) {
    return -1;
  }

  /** Whether the code at this pc makes the exit system call, as after a thread's entry function. */
  default boolean exitsThread(Memory code, long pc) {
    return false;
  }

  /** Guesses the start of the function that contains this return address; 0 if none is found. */
  default long prologueBefore(Memory code, long returnAddress) {
    return 0;
  }

  /** The bits of a return address or of a function's address that select an instruction set. */
  default long modeBits() {
    return 0;
  }

  /** Adds the {@link #modeBits} to an instruction's address, guessing them from the nearby code. */
  default long withMode(Memory code, long address) {
    return address;
  }

  CodeTracer newTracer();
}
