package dev.jfathom.linux.proc;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.core.memory.StoredFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The files that a process sees. /proc gives its paths from the top of its mount namespace, or from
 * our root; under chroot they therefore start with a part that the process does not know.
 */
public final class ProcessRoot implements FileTree {
  private static final ConfinedFiles OURS = new ConfinedFiles("/");

  private final ProcessFiles process;

  /**
   * Whether the process shared our mounts. It is noted early, since the last samples are walked
   * after the process has gone.
   */
  private final boolean hadOurMounts;

  public ProcessRoot(ProcessFiles process) {
    this.process = process;
    hadOurMounts = process.link("ns/mnt").equals(KernelFiles.link("/proc/self/ns/mnt"));
  }

  /** Takes a path as /proc gives it, or as the process would. */
  @Override
  public Optional<StoredFile> map(String path) {
    return files().map(inside(path));
  }

  /**
   * The start of a file that the process's user can read, by a path that is absolute or starts at
   * the working directory.
   */
  public Optional<String> text(String path, int maxBytes) {
    Optional<String> start = path.startsWith("/") ? Optional.of("") : process.link("cwd");
    Optional<Status> status = process.status();
    return start.isEmpty() || status.isEmpty()
        ? Optional.empty()
        : files()
            .openTo(status.get().userIds().getFirst())
            .text(inside(start.get() + "/" + path), maxBytes);
  }

  /**
   * The files that may be what a mapping maps, best first. One that has another inode is at best a
   * copy: the process may have upgraded it, or mounted something over it.
   */
  public List<StoredFile> filesOf(Mapping mapping) {
    if (!mapping.path().startsWith("/")) {
      return List.of();
    }
    Optional<StoredFile> exact = exactFileOf(mapping);
    if (exact.isPresent()) {
      return List.of(new StoredFile(exact.get().bytes(), mapping.inode(), exact.get().identity()));
    }
    String path = KernelPaths.withoutMark(mapping.path());
    List<StoredFile> found = new ArrayList<>(1);
    map(path).ifPresent(found::add);
    // Try our own root: the process may have exited, or mapped the file before a chroot.
    if (hadOurMounts && (found.isEmpty() || !found.getFirst().hasInodeOf(mapping))) {
      OURS.map(path).ifPresent(found::add);
    }
    return found;
  }

  /**
   * The very file that a mapping maps, even if it was deleted. Needs CAP_SYS_ADMIN or
   * CAP_CHECKPOINT_RESTORE.
   */
  private Optional<StoredFile> exactFileOf(Mapping mapping) {
    try (PathHandle file = PathHandle.of(process.path(ProcessFiles.entryOf(mapping)))) {
      // Another library may have taken the range by now.
      return file.exists() && file.name().equals(mapping.fileName())
          ? file.map()
          : Optional.empty();
    }
  }

  private ConfinedFiles files() {
    return new ConfinedFiles(process.path("root"));
  }

  private String inside(String path) {
    String root = process.link("root").orElse("");
    return path.startsWith(root + "/") ? path.substring(root.length()) : path;
  }
}
