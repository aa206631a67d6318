package dev.jfathom.linux.proc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The upstream release that a kernel was built from. */
public record KernelRelease(int major, int minor, int patch) {
  private static final Pattern RELEASE = Pattern.compile("(\\d+)\\.(\\d+)(?:\\.(\\d+))?");
  private static final String DEBIAN = " Debian ";

  public static KernelRelease running() {
    return parse(
        KernelFiles.text("/proc/sys/kernel/osrelease"),
        KernelFiles.text("/proc/sys/kernel/version"));
  }

  /**
   * Takes what {@code uname -r} and {@code uname -v} print. Debian has its patch level only in the
   * second. A release that cannot be read is 0.0.0.
   */
  static KernelRelease parse(String release, String version) {
    int debian = version.indexOf(DEBIAN);
    Matcher numbers =
        RELEASE.matcher(debian < 0 ? release : version.substring(debian + DEBIAN.length()));
    if (!numbers.lookingAt()) {
      return new KernelRelease(0, 0, 0);
    }
    return new KernelRelease(
        Integer.parseInt(numbers.group(1)),
        Integer.parseInt(numbers.group(2)),
        numbers.group(3) == null ? 0 : Integer.parseInt(numbers.group(3)));
  }

  /**
   * Whether a BPF program may read a process's memory in an interrupt. Before the fix "mm: Fix
   * copy_from_user_nofault()", that could take a lock which the interrupted code held, and hang the
   * whole machine.
   */
  public boolean readsUserMemorySafely() {
    return isAtLeast(6, 4) || (major == 6 && minor == 1 && patch >= 37);
  }

  /**
   * Whether a thread on aarch64 gets past a breakpoint that has a BPF program. Before the fix
   * "hw_breakpoint: fix single-stepping when using bpf_overflow_handler", it trapped for ever.
   */
  public boolean stepsOverBpfBreakpointsOnArm() {
    return isAtLeast(6, 6);
  }

  private boolean isAtLeast(int leastMajor, int leastMinor) {
    return major > leastMajor || (major == leastMajor && minor >= leastMinor);
  }
}
