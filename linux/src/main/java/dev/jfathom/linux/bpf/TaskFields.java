package dev.jfathom.linux.bpf;

import dev.jfathom.linux.abi.HostAbis;
import java.util.List;
import org.jspecify.annotations.Nullable;
import static dev.jfathom.linux.bpf.Assembler.R1;

import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Test;

/** Where this kernel's task_struct has what is needed to find the end of a thread's stack. */
final class TaskFields {
  private static @Nullable TaskFields ofThisKernel;

  /** The thread pointer of a native program, and of a 32-bit one where that is another field. */
  final int[] threadPointers;

  private final int memory;
  private final int firstStack;

  private TaskFields(KernelTypes types) throws BpfException {
    List<String> fields = HostAbis.own().threadPointerFields();
    threadPointers = new int[fields.size()];
    for (int i = 0; i < threadPointers.length; i++) {
      threadPointers[i] = types.offsetOf("task_struct", fields.get(i));
    }
    memory = types.offsetOf("task_struct", "mm");
    firstStack = types.offsetOf("mm_struct", "start_stack");
  }

  static synchronized TaskFields ofThisKernel() throws BpfException {
    if (ofThisKernel == null) {
      try (KernelTypes types = new KernelTypes()) {
        ofThisKernel = new TaskFields(types);
      }
    }
    return ofThisKernel;
  }

  /** Sets a register to the address at which the process's first stack began; 0 if it is exiting. */
  void readFirstStack(Assembler code, int to, int task) {
    Label done = new Label();
    code.load(R1, task, memory);
    code.set(to, 0);
    code.jumpIf(R1, Test.EQUAL, 0, done);
    code.load(to, R1, firstStack);
    code.place(done);
  }
}
