package dev.jfathom.linux.bpf;

import java.util.Optional;

/**
 * What a {@link ScanProgram} needs to know of this kernel. All but the first are offsets in bytes:
 * in struct pid for {@code level} and {@code numbers}, and otherwise in task_struct.
 *
 * @param iterator the id of the function that declares the iterator of tasks
 */
record ScanFields(
    int iterator,
    int tid,
    int ids,
    int level,
    int numbers,
    int runs,
    int queuedNanos,
    int queuedSince,
    int cpuNanos,
    int state,
    int cpu,
    int isOnCpu) {
  private static final String TASK = "task_struct";

  /** Empty in a kernel that keeps no statistics of scheduling. */
  static Optional<ScanFields> find(KernelTypes types) {
    try {
      // A kernel without this field would ignore the process that is asked for, and go through all
      // of them.
      types.offsetOf("bpf_iter_aux_info", "task");
      return Optional.of(
          new ScanFields(
              types.function("bpf_iter_task"),
              types.offsetOf(TASK, "pid"),
              types.offsetOf(TASK, "thread_pid"),
              types.offsetOf("pid", "level"),
              types.offsetOf("pid", "numbers"),
              types.offsetOf(TASK, "sched_info.pcount"),
              types.offsetOf(TASK, "sched_info.run_delay"),
              types.offsetOf(TASK, "sched_info.last_queued"),
              types.offsetOf(TASK, "se.sum_exec_runtime"),
              types.offsetOf(TASK, "__state"),
              types.offsetOf(TASK, "thread_info.cpu"),
              types.offsetOf(TASK, "on_cpu")));
    } catch (BpfException _) {
      return Optional.empty();
    }
  }
}
