package dev.jfathom.linux.proc;

import java.util.List;
import java.util.Optional;

/**
 * The {@code status} file of a process or thread.
 *
 * @param pid the process that the thread belongs to
 * @param innerId the thread's id as it sees it itself, in its own pid namespace
 * @param userIds real, effective and saved, as are {@code groupIds}
 * @param capabilities the effective set
 * @param filtered whether seccomp restricts its system calls
 */
public record Status(
    int pid,
    int innerId,
    List<Long> userIds,
    List<Long> groupIds,
    long capabilities,
    boolean filtered) {
  public static final int CAP_IPC_LOCK = 14;
  public static final int CAP_SYS_PTRACE = 19;
  public static final int CAP_SYS_ADMIN = 21;
  public static final int CAP_PERFMON = 38;
  public static final int CAP_BPF = 39;

  static Optional<Status> parse(String text) {
    String pid = field(text, "Tgid", "");
    if (pid.isEmpty()) {
      return Optional.empty();
    }
    // A kernel without pid namespaces has no NSpid.
    String nestedIds = field(text, "NSpid", field(text, "Pid", pid));
    return Optional.of(
        new Status(
            Integer.parseInt(pid),
            Integer.parseInt(KernelFiles.split(nestedIds, '\t').getLast()),
            ids(field(text, "Uid", "")),
            ids(field(text, "Gid", "")),
            Long.parseUnsignedLong(field(text, "CapEff", "0"), 16),
            !field(text, "Seccomp", "0").equals("0")));
  }

  /** The value of one field in the file's text, or the given one if it has no such field. */
  static String field(String text, String name, String absent) {
    String label = name + ":";
    int at = text.startsWith(label) ? 0 : text.indexOf("\n" + label);
    return at < 0
        ? absent
        : text.substring(text.indexOf(':', at) + 1, text.indexOf('\n', at + 1)).strip();
  }

  public boolean has(int capability) {
    return (capabilities >>> capability & 1) != 0;
  }

  private static List<Long> ids(String field) {
    List<String> ids = KernelFiles.split(field, '\t');
    return List.of(Long.valueOf(ids.get(0)), Long.valueOf(ids.get(1)), Long.valueOf(ids.get(2)));
  }
}
