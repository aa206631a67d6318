package dev.jfathom.linux.proc;

import static dev.jfathom.linux.sys.OpenFlags.AT_FDCWD;
import static dev.jfathom.linux.sys.OpenFlags.O_CLOEXEC;
import static dev.jfathom.linux.sys.OpenFlags.O_NOFOLLOW;
import static dev.jfathom.linux.sys.OpenFlags.O_NONBLOCK;
import static dev.jfathom.linux.sys.OpenFlags.O_PATH;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jfathom.core.memory.FileIdentity;
import dev.jfathom.core.memory.KernelPaths;
import dev.jfathom.core.memory.StoredFile;
import dev.jfathom.linux.sys.NativeBuffer;
import dev.jfathom.linux.sys.Syscall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * An {@code O_PATH} descriptor: it refers to a file without opening it for reading. What is checked
 * through a handle stays true of the file that is then opened, even if the path has changed. A
 * handle of a missing file behaves as that missing file does.
 */
final class PathHandle implements AutoCloseable {
  private static final int NAME_MAX = 255;

  /** The most that a sparse file can take of our address space. */
  private static final long MAX_FILE_SIZE = 8L << 30;

  /** The types of proc, sysfs, debugfs and tracefs, where reading a file runs a driver. */
  private static final Set<Integer> KERNEL_FILE_SYSTEMS =
      Set.of(0x9fa0, 0x62656572, 0x64626720, 0x74726163);

  private static final int OTHERS_MAY_READ = 4;
  private static final int OTHERS_MAY_SEARCH = 1;

  private final int descriptor;
  private final Path link;

  private PathHandle(int descriptor) {
    this.descriptor = descriptor;
    link = Path.of("/proc/self/fd", Integer.toString(descriptor));
  }

  /** Follows symlinks, so the path must be one of our own making. */
  static PathHandle of(String path) {
    return open(AT_FDCWD, path, O_PATH);
  }

  /** An entry of this folder. A symlink is not followed. */
  PathHandle child(String name) {
    return open(descriptor, name, O_PATH | O_NOFOLLOW);
  }

  boolean exists() {
    return descriptor >= 0;
  }

  /** The last part of the path at which the file is, or was. */
  String name() {
    return KernelPaths.fileName(KernelFiles.link(link.toString()).orElse(""));
  }

  /** What an entry of this folder points at, if it is a symlink. */
  Optional<String> linkText(String name) {
    try {
      Path entry = link.resolve(name);
      return Files.isSymbolicLink(entry)
          ? Optional.of(Files.readSymbolicLink(entry).toString())
          : Optional.empty();
    } catch (IOException replacedMeanwhile) {
      return Optional.empty();
    }
  }

  /** Whether the user owns this, or everybody may read it or, if it is a folder, search it. */
  boolean isOpenTo(long user) {
    try {
      Map<String, Object> attributes = Files.readAttributes(link, "unix:uid,mode");
      int needed = Files.isDirectory(link) ? OTHERS_MAY_SEARCH : OTHERS_MAY_READ;
      return (attributes.get("uid") instanceof Integer owner && owner == (int) user)
          || (attributes.get("mode") instanceof Integer mode && (mode & needed) != 0);
    } catch (IOException missing) {
      return false;
    }
  }

  /** Empty unless this is an ordinary file: a FIFO would block, and a device can have effects. */
  Optional<StoredFile> map() {
    if (!exists() || !Files.isRegularFile(link) || isKernelFile()) {
      return Optional.empty();
    }
    // Java's open would block on a file with a lease. A non-blocking open fails instead, and
    // prevents new leases while it is open.
    try (PathHandle opened = open(AT_FDCWD, link.toString(), O_NONBLOCK);
        FileChannel file = FileChannel.open(opened.link)) {
      long size = Math.min(file.size(), MAX_FILE_SIZE);
      MemorySegment bytes = file.map(FileChannel.MapMode.READ_ONLY, 0, size, Arena.ofAuto());
      FileIdentity identity = identity(size);
      return Optional.of(new StoredFile(bytes, identity.inode(), identity));
    } catch (IOException forbiddenOrLeased) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    if (exists()) {
      Syscall.CLOSE.attempt(descriptor, 0, 0, 0, 0);
    }
  }

  private FileIdentity identity(long mappedSize) throws IOException {
    Map<String, Object> attributes = Files.readAttributes(link, "unix:dev,ino,ctime");
    if (attributes.get("dev") instanceof Long device
        && attributes.get("ino") instanceof Long inode
        && attributes.get("ctime") instanceof FileTime changed) {
      return new FileIdentity(device, inode, mappedSize, changed.to(TimeUnit.NANOSECONDS));
    }
    throw new IOException("the file has no device and inode");
  }

  private boolean isKernelFile() {
    NativeBuffer statfs = NativeBuffer.scratch();
    return Syscall.FSTATFS.attempt(descriptor, statfs.address(), 0, 0, 0) < 0
        || KERNEL_FILE_SYSTEMS.contains(statfs.bytes().getInt(0));
  }

  private static PathHandle open(int folder, String name, int flags) {
    byte[] bytes = name.getBytes(UTF_8);
    if (bytes.length > NAME_MAX) {
      return new PathHandle(-1);
    }
    NativeBuffer text = NativeBuffer.scratch();
    text.bytes().put(0, bytes);
    return new PathHandle(
        (int) Syscall.OPENAT.attempt(folder, text.address(), flags | O_CLOEXEC, 0, 0));
  }
}
