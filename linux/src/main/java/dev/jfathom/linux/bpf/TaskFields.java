package dev.jfathom.linux.bpf;

import static dev.jfathom.linux.bpf.Assembler.R1;

import dev.jfathom.core.walk.StackSnapshot;
import dev.jfathom.linux.abi.HostAbis;
import dev.jfathom.linux.bpf.Assembler.Label;
import dev.jfathom.linux.bpf.Assembler.Operation;
import dev.jfathom.linux.bpf.Assembler.Test;
import dev.jfathom.linux.sys.Errno;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where this kernel's task_struct has what is needed to find the end of a thread's stack. */
final class TaskFields {
  /** How far the copy goes past start_stack, because the outermost frame can end there. */
  private static final int ABOVE_ARGUMENTS = 128;

  private static @Nullable TaskFields ofThisKernel;

  /** The thread pointer of a native program, and of a 32-bit one where that is another field. */
  private final int[] threadPointers;

  final Optional<ScanFields> scan;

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
    scan = ScanFields.find(types);
  }

  static synchronized TaskFields ofThisKernel() throws BpfException {
    if (ofThisKernel == null) {
      try (KernelTypes types = new KernelTypes()) {
        ofThisKernel = new TaskFields(types);
      } catch (IndexOutOfBoundsException e) {
        throw new BpfException(
            "the kernel's description of its types cannot be read", Errno.EINVAL);
      }
    }
    return ofThisKernel;
  }

  /**
   * Sets a register to the distance from sp to the end of the task's stack and jumps, or goes on if
   * that end is unknown. The first thread's stack ends where the kernel put its arguments. The C
   * library keeps any other thread's control block, to which its thread pointer points, just above
   * its stack.
   */
  void findStackLength(Assembler code, int to, int task, int sp, Label found) {
    readFirstStack(code, to, task);
    code.apply(Operation.ADD, to, ABOVE_ARGUMENTS);
    for (int i = 0; i <= threadPointers.length; i++) {
      if (i > 0) {
        code.load(to, task, threadPointers[i - 1]);
      }
      code.combine(Operation.SUBTRACT, to, sp);
      code.jumpIf(to, Test.AT_MOST, StackSnapshot.MAX_STACK, found);
    }
  }

  /**
   * Sets a register to the address at which the process's first stack began; 0 if it is exiting.
   * Overwrites R1.
   */
  void readFirstStack(Assembler code, int to, int task) {
    Label done = new Label();
    code.load(R1, task, memory);
    code.set(to, 0);
    code.jumpIf(R1, Test.EQUAL, 0, done);
    code.load(to, R1, firstStack);
    code.place(done);
  }
}
