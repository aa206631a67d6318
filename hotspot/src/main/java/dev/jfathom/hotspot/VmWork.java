package dev.jfathom.hotspot;

import dev.jfathom.core.frame.Frame;
import dev.jfathom.core.profile.Activity;
import java.util.List;

/**
 * Recognises the work of the collectors and compilers by HotSpot's names, in releases 8 to 25.
 * Function names are tried first. Thread names are the fallback for when {@code libjvm.so} has no
 * symbols or a walk ended early.
 */
final class VmWork {
  /** The loops of the collectors' threads, and the operations that they give the VM thread. */
  private static final List<String> COLLECTOR_FUNCTIONS =
      List.of(
          "ConcurrentGCThread::",
          "GCTaskThread::",
          "GangWorker::",
          "WorkerThread::",
          "VM_CGC_",
          "VM_CMS_",
          "VM_CollectFor",
          "VM_G1",
          "VM_GenCollect",
          "VM_Parallel",
          "VM_Serial",
          "VM_Shenandoah",
          "VM_X",
          "VM_Z");

  private static final List<String> COMPILER_FUNCTIONS =
      List.of("CompileBroker::compiler_thread_loop", "NMethodSweeper::");

  /**
   * The prefixes of the collectors' thread names, no longer than the 15 characters that the kernel
   * keeps.
   */
  private static final List<String> COLLECTOR_THREADS =
      List.of(
          "CMS ",
          "Concurrent Mark",
          "G1 ",
          "GC Thread#",
          "GC task thread#",
          "Gang worker#",
          "ParGC Thread#",
          "Shenandoah ",
          "XDirector",
          "XDriver",
          "XStat",
          "XUn",
          "XWorker",
          "ZDirector",
          "ZDriver",
          "ZStat",
          "ZUn",
          "ZWorker");

  private static final List<String> COMPILER_THREADS =
      List.of("C1 Compiler", "C2 Compiler", "JVMCI", "Sweeper thread");

  private static final String VM_THREAD = "VM Thread";
  private static final String VM_THREAD_FUNCTIONS = "VMThread::";

  private VmWork() {}

  /** Classifies one sample. The stack has its innermost frame first. */
  static Activity of(String thread, List<Frame> stack) {
    boolean showsVmOperation = false;
    for (Frame frame : stack) {
      String function = frame.routine().name();
      if (frame.isJava()) {
        // The only compiler with Java frames is a JVMCI compiler, such as Graal.
        return thread.startsWith("JVMCI") ? Activity.COMPILATION : Activity.APPLICATION;
      } else if (startsWithAny(function, COLLECTOR_FUNCTIONS)) {
        return Activity.GARBAGE_COLLECTION;
      } else if (startsWithAny(function, COMPILER_FUNCTIONS)) {
        return Activity.COMPILATION;
      }
      showsVmOperation |= function.startsWith(VM_THREAD_FUNCTIONS);
    }
    if (startsWithAny(thread, COMPILER_THREADS)) {
      return Activity.COMPILATION;
    }
    // The serial collector runs on the VM thread, whose other operations are seldom long.
    return startsWithAny(thread, COLLECTOR_THREADS)
            || (thread.equals(VM_THREAD) && !showsVmOperation)
        ? Activity.GARBAGE_COLLECTION
        : Activity.APPLICATION;
  }

  private static boolean startsWithAny(String name, List<String> starts) {
    for (String start : starts) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
