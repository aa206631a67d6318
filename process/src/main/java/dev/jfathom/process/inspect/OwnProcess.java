package dev.jfathom.process.inspect;

import dev.jfathom.core.arch.Architecture;
import dev.jfathom.core.arch.Architectures;
import dev.jfathom.core.arch.Registers;
import dev.jfathom.core.dump.Capture;
import dev.jfathom.core.dump.OsThread;
import dev.jfathom.core.memory.Memory;
import dev.jfathom.elf.loaded.ImageSource;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.TaskReader;
import dev.jfathom.linux.process.CallingThread;
import dev.jfathom.linux.process.OwnMemory;
import dev.jfathom.process.find.Programs;
import dev.jfathom.process.unwind.ProcessImages;
import java.util.Arrays;
import java.util.List;

/**
 * This process, read with no ptrace, perf or {@code process_vm_readv}. The calling thread can
 * always be copied, and any other while it waits in the kernel.
 */
public final class OwnProcess implements ThreadSource {
  private static final int ATTEMPTS = 5;

  private final ProcessFiles files = ProcessFiles.self();
  private final OwnMemory memory = new OwnMemory();

  /** For a virtual thread, the one that carries it at this moment. */
  public OsThread currentThread() {
    return threadWith(CallingThread.id());
  }

  @Override
  public int pid() {
    return files.pid();
  }

  @Override
  public String program() {
    return Programs.nameOf(pid());
  }

  @Override
  public Architecture architecture() {
    return Architectures.host();
  }

  @Override
  public Memory memory() {
    return memory;
  }

  @Override
  public ImageSource images() {
    return new ProcessImages(files);
  }

  @Override
  public List<OsThread> threads() {
    return Arrays.stream(files.threads()).mapToObj(this::threadWith).toList();
  }

  @Override
  public Capture capture(OsThread thread, Registers registers, Runnable copy) {
    return thread.tid() == CallingThread.id()
        ? captureCaller(thread, registers, copy)
        : captureOther(thread, registers, copy);
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public void close() {
    memory.close();
  }

  /** Gives the pc alone, since the JVM has recorded the sp and fp of the call. */
  private static Capture captureCaller(OsThread thread, Registers registers, Runnable copy) {
    registers.clear();
    registers.setPc(CallingThread.waitFunction());
    CallingThread.blockDuring(copy);
    return thread.tid() == CallingThread.id() ? Capture.WAITING : Capture.UNSAFE;
  }

  private Capture captureOther(OsThread thread, Registers registers, Runnable copy) {
    boolean hasWaited = false;
    try (TaskReader task = new TaskReader(pid(), thread.tid())) {
      for (int i = 0; i < ATTEMPTS; i++) {
        task.readClocks();
        if (task.readWaiting()) {
          hasWaited = true;
          if (ThreadCopier.copyWaiting(task, architecture(), registers, copy)) {
            return Capture.WAITING;
          }
        }
      }
    }
    if (files.stat(thread.tid()).isEmpty()) {
      return Capture.EXITED;
    }
    return hasWaited ? Capture.UNSAFE : Capture.UNSUPPORTED;
  }

  private OsThread threadWith(int tid) {
    return new OsThread(tid, tid, files.comm(tid).orElse(""));
  }
}
