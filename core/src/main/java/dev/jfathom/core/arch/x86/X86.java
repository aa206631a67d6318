package dev.jfathom.core.arch.x86;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.CodeTracer;
import dev.jfathom.core.memory.Memory;

/** A CPU that runs x86 instructions. Its word size selects 32-bit or 64-bit mode. */
public interface X86 extends Architecture {
  @Override
  int registerNumbered(int number);

  @Override
  default boolean followsCall(Memory code, long address) {
    return new Instruction(wordSize()).isCallEndingAt(code, address);
  }

  @Override
  default long calledFunction(Memory code, long returnAddress) {
    return new Instruction(wordSize()).targetOfCallEndingAt(code, returnAddress);
  }

  @Override
  default long nextInstruction(Memory code, long address) {
    Instruction instruction = new Instruction(wordSize());
    return instruction.decode(code, address) && !instruction.isBranch()
        ? address + instruction.length
        : 0;
  }

  @Override
  default CodeTracer newTracer() {
    return new X86Tracer(this);
  }
}
