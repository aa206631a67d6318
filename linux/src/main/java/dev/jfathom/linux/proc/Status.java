package dev.jfathom.linux.proc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  static Optional<Status> parse(String text) {
    Map<String, String> fields = new HashMap<>();
    for (String line : KernelFiles.split(text, '\n')) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
      }
    }
    String pid = fields.get("Tgid");
    if (pid == null) {
      return Optional.empty();
    }
    // A kernel without pid namespaces has no NSpid.
    String nestedIds = fields.getOrDefault("NSpid", fields.getOrDefault("Pid", pid));
    return Optional.of(
        new Status(
            Integer.parseInt(pid),
            Integer.parseInt(KernelFiles.split(nestedIds, '\t').getLast()),
            ids(fields.getOrDefault("Uid", "")),
            ids(fields.getOrDefault("Gid", "")),
            Long.parseUnsignedLong(fields.getOrDefault("CapEff", "0"), 16),
            !fields.getOrDefault("Seccomp", "0").equals("0")));
  }

  public boolean has(int capability) {
    return (capabilities >>> capability & 1) != 0;
  }

  private static List<Long> ids(String field) {
    List<String> ids = KernelFiles.split(field, '\t');
    return List.of(Long.valueOf(ids.get(0)), Long.valueOf(ids.get(1)), Long.valueOf(ids.get(2)));
  }
}
