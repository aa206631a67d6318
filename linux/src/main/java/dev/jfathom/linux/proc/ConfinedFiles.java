package dev.jfathom.linux.proc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.memory.FileTree;
import dev.jfathom.core.memory.StoredFile;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The files under a root that a target controls. The kernel would resolve an absolute symlink there
 * from <em>our</em> root, so paths are followed here, a name at a time, and never lead out.
 * RESOLVE_IN_ROOT does the same, but needs Linux 5.6 and a seccomp filter that knows of it.
 */
public final class ConfinedFiles implements FileTree {
  /** The most steps in following one path, which ends loops of symlinks. */
  private static final int MAX_STEPS = 256;

  private final String root;
  private final OptionalLong user;

  public ConfinedFiles(String root) {
    this(root, OptionalLong.empty());
  }

  private ConfinedFiles(String root, OptionalLong user) {
    this.root = root;
    this.user = user;
  }

  /**
   * Restricts access to the files that this user can read, so that our rights leak nothing to it.
   */
  ConfinedFiles openTo(long userId) {
    return new ConfinedFiles(root, OptionalLong.of(userId));
  }

  @Override
  public Optional<StoredFile> map(String path) {
    try {
      return new Walk(path).toFile();
    } catch (InvalidPathException notInOurLocale) {
      return Optional.empty();
    }
  }

  /** The start of a file. */
  Optional<String> text(String path, int maxBytes) {
    try {
      return map(path)
          .map(file -> file.bytes().asSlice(0, Math.min(file.bytes().byteSize(), maxBytes)))
          .map(start -> new String(start.toArray(JAVA_BYTE), UTF_8));
    } catch (InternalError truncatedWhileMapped) {
      return Optional.empty();
    }
  }

  private final class Walk {
    /** The names from the root to the present place. None is a symlink or "..". */
    private final List<String> behind = new ArrayList<>();

    private final List<String> ahead;
    private PathHandle place = PathHandle.of(root);

    Walk(String path) {
      ahead = KernelFiles.split(path, '/');
    }

    Optional<StoredFile> toFile() {
      try {
        for (int steps = 0; steps < MAX_STEPS && isAllowed(); steps++) {
          if (ahead.isEmpty()) {
            return place.map();
          }
          step(ahead.removeFirst());
        }
        return Optional.empty();
      } finally {
        place.close();
      }
    }

    private boolean isAllowed() {
      return place.exists() && (user.isEmpty() || place.isOpenTo(user.getAsLong()));
    }

    private void step(String name) {
      if (name.equals("..")) {
        // The kernel's ".." would leave the root from a folder that has been moved out of it.
        ahead.addAll(0, behind.subList(0, Math.max(0, behind.size() - 1)));
        returnToRoot();
      } else if (!name.isEmpty() && !name.equals(".")) {
        enter(name);
      }
    }

    private void enter(String name) {
      Optional<String> link = place.linkText(name);
      if (link.isEmpty()) {
        behind.add(name);
        moveTo(place.child(name));
        return;
      }
      ahead.addAll(0, KernelFiles.split(link.get(), '/'));
      if (link.get().startsWith("/")) {
        returnToRoot();
      }
    }

    private void returnToRoot() {
      behind.clear();
      moveTo(PathHandle.of(root));
    }

    private void moveTo(PathHandle next) {
      place.close();
      place = next;
    }
  }
}
