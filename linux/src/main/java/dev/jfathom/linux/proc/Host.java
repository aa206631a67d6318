package dev.jfathom.linux.proc;

import com.carrotsearch.hppc.IntArrayList;
import dev.jfathom.core.SetupException;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The machine's processes, CPUs and settings, and the limits that it puts on this process. */
public final class Host {
  private static final String ONLINE_CPUS = "/sys/devices/system/cpu/online";
  private static final int RLIMIT_NOFILE = 7;
  private static final int RLIMIT_MEMLOCK = 8;

  /** Represents no limit, and is small enough that adding to it does not overflow. */
  private static final long UNLIMITED = Long.MAX_VALUE / 2;

  private Host() {}

  /** Fails if ids in /proc are not those that our system calls take. */
  public static void checkProc() {
    String self = Integer.toString(ProcessFiles.self().pid());
    if (!KernelFiles.link("/proc/self").orElse("").equals(self)) {
      throw new SetupException(
          "/proc belongs to another pid namespace: mount one for this namespace, as nsenter --mount"
              + " or unshare --mount-proc do");
    }
  }

  public static int[] processes() {
    return KernelFiles.numbers("/proc");
  }

  /** The newest thread id, which changes whenever a thread or a process is started. */
  public static int newestThreadId() {
    String load = KernelFiles.text("/proc/loadavg").strip();
    return load.isEmpty() ? 0 : Integer.parseInt(load.substring(load.lastIndexOf(' ') + 1));
  }

  /** The numbers of the CPUs that are online. */
  public static int[] cpus() {
    String list = KernelFiles.text(ONLINE_CPUS).strip();
    if (list.isEmpty()) {
      throw new SetupException("cannot read " + ONLINE_CPUS + ": mount sysfs on /sys");
    }
    return parseCpuList(list);
  }

  /**
   * How far this process's monotonic clock is ahead of the kernel's own; 0 outside a time
   * namespace. The file's first line reads {@code monotonic SECONDS NANOSECONDS}.
   */
  public static long monotonicOffsetNanos() {
    String offsets = KernelFiles.text("/proc/self/timens_offsets");
    List<String> fields = new ArrayList<>(KernelFiles.split(offsets.replace('\n', ' '), ' '));
    fields.removeIf(String::isEmpty);
    return fields.isEmpty()
        ? 0
        : TimeUnit.SECONDS.toNanos(Long.parseLong(fields.get(1))) + Long.parseLong(fields.get(2));
  }

  /** The value of kernel.perf_event_paranoid. */
  public static int perfParanoia() {
    return setting("perf_event_paranoid");
  }

  /** The value of kernel.yama.ptrace_scope; 0, which restricts nothing, without Yama. */
  public static int ptraceScope() {
    return setting("yama/ptrace_scope");
  }

  /** What each user may lock in perf rings for each CPU, on top of {@link #lockedMemoryLimit}. */
  public static long perfBytesPerCpu() {
    return setting("perf_event_mlock_kb") * 1024L;
  }

  public static long lockedMemoryLimit() {
    return softLimit(RLIMIT_MEMLOCK);
  }

  public static long descriptorLimit() {
    return softLimit(RLIMIT_NOFILE);
  }

  /** Sets this process's soft limit. */
  public static void limitDescriptors(long soft) {
    NativeBuffer limits = limits(RLIMIT_NOFILE);
    limits.bytes().putLong(0, soft);
    Syscall.SETRLIMIT.call(RLIMIT_NOFILE, limits.address());
  }

  /** Parses a list such as {@code 0-3,8}. */
  static int[] parseCpuList(String list) {
    IntArrayList cpus = new IntArrayList();
    for (String range : KernelFiles.split(list, ',')) {
      int dash = range.indexOf('-');
      int last = Integer.parseInt(range.substring(dash + 1));
      int first = dash < 0 ? last : Integer.parseInt(range.substring(0, dash));
      for (int cpu = first; cpu <= last; cpu++) {
        cpus.add(cpu);
      }
    }
    return cpus.toArray();
  }

  private static int setting(String name) {
    String value = KernelFiles.text("/proc/sys/kernel/" + name).strip();
    return value.isEmpty() ? 0 : Integer.parseInt(value);
  }

  private static NativeBuffer limits(int resource) {
    NativeBuffer limits = NativeBuffer.scratch();
    Syscall.GETRLIMIT.call(resource, limits.address());
    return limits;
  }

  private static long softLimit(int resource) {
    long soft = limits(resource).bytes().getLong(0);
    return soft < 0 ? UNLIMITED : Math.min(soft, UNLIMITED);
  }
}
