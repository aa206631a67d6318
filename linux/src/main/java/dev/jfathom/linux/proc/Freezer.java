package dev.jfathom.linux.proc;

/** What the cgroups of two processes say about freezing one of them. */
public final class Freezer {
  private static final String VERSION_2 = "0::";
  private static final String VERSION_1 = ":freezer:";

  private Freezer() {}

  /**
   * Whether this process can be frozen while another runs on, and only by cgroup v2. SIGKILL ends a
   * process that v2 has frozen, but has to wait for one that v1 has.
   */
  public static boolean onlyV2Separates(int pid) {
    String ours = KernelFiles.text("/proc/self/cgroup");
    String theirs = KernelFiles.text("/proc/" + pid + "/cgroup");
    return !theirs.isEmpty()
        && contains(path(ours, VERSION_1), path(theirs, VERSION_1))
        && !contains(path(ours, VERSION_2), path(theirs, VERSION_2));
  }

  /**
   * Whether one cgroup contains another. One outside our cgroup namespace has a path that begins
   * with "/..".
   */
  private static boolean contains(String outer, String inner) {
    return inner.startsWith(outer) && !inner.startsWith("../", outer.length());
  }

  /**
   * A process's cgroup in one hierarchy, ending with a slash. A hierarchy that is not mounted has
   * only its root.
   */
  private static String path(String cgroups, String hierarchy) {
    for (String line : KernelFiles.split(cgroups, '\n')) {
      int pathAt = line.indexOf('/');
      if (line.startsWith(hierarchy, pathAt - hierarchy.length())) {
        return line.substring(pathAt) + (line.endsWith("/") ? "" : "/");
      }
    }
    return "/";
  }
}
