package dev.jfathom.formats;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.jfathom.formats.jfr.read.JfrReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code FILE.partial}, which is locked while it is written. In the end it is renamed to
 * {@code FILE}, removed, or truncated to its last complete part.
 */
final class PartialFile implements Closeable {
  static final String SUFFIX = ".partial";

  /**
   * The stream to the file. It is opened separately from {@link #lockHolder}, because an interrupt
   * during a write would close that channel.
   */
  private final OutputStream stream;

  private final FileChannel lockHolder;
  private final @Nullable Path rescued;
  private Path path;
  private long keptBytes;
  private boolean settled;

  private PartialFile(Path path, @Nullable Path rescued) throws IOException {
    this.path = path;
    this.rescued = rescued;
    // Exclusive creation follows no link, even one that appears after the removal of leftovers.
    stream = Files.newOutputStream(path, CREATE_NEW);
    lockHolder = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
    var _ = lockedByAnother(lockHolder, /* shared= */ false);
  }

  /**
   * Creates the partial file, replacing one that a killed recording left. Fails if a running
   * recording has it locked.
   */
  static PartialFile create(Path file) throws IOException {
    return new PartialFile(Path.of(file + SUFFIX), makeRoomFor(file));
  }

  OutputStream stream() {
    return stream;
  }

  Path folder() {
    return Objects.requireNonNull(path.toAbsolutePath().getParent());
  }

  /** Where the partial JFR file of an earlier, killed recording was moved, if there was one. */
  Optional<Path> rescued() {
    return Optional.ofNullable(rescued);
  }

  /** The path that will remain if the file is never finished; empty until a part is complete. */
  Optional<Path> kept() {
    return keptBytes > 0 && Files.exists(path) ? Optional.of(path) : Optional.empty();
  }

  /**
   * Marks all that has been written as complete, so that it survives a later failure. Also renames
   * the partial file after {@code file}, whose name may now contain the target's pid.
   */
  void keepAs(Path file) throws IOException {
    keptBytes = Files.isRegularFile(path) ? Files.size(path) : 0;
    Path wanted = Path.of(file + SUFFIX);
    if (keptBytes > 0 && !Files.exists(wanted, NOFOLLOW_LINKS)) {
      path = Files.move(path, wanted);
    }
  }

  /**
   * Renames this to {@code file}. If that fails, the partial file is kept, since it is complete.
   */
  void finishAs(Path file) throws IOException {
    stream.close();
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      // The file was deleted while open, as when a profiled build cleans its output folder.
      restoreFolderOf(path);
      Files.copy(Channels.newInputStream(lockHolder.position(0)), path);
    }
    settled = true;
    try {
      Files.move(path, file, ATOMIC_MOVE);
      keptBytes = 0;
    } catch (IOException e) {
      throw OutputFile.refusal(
          file.toString(), "it cannot be replaced; the finished profile is in " + path);
    }
  }

  /** Recreates the file's folder if it has been deleted since the recording began. */
  static void restoreFolderOf(Path file) throws IOException {
    Path folder = file.getParent();
    if (folder != null && !Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  /** Whether it takes less of its file system than is still free there. */
  boolean leavesRoom() {
    return path.toFile().getUsableSpace() >= keptBytes;
  }

  /** Removes the file with all that it holds, also after {@link #close}, unless it was finished. */
  void discard() throws IOException {
    boolean holdsParts = keptBytes > 0;
    keptBytes = 0;
    if (settled && holdsParts) {
      Files.deleteIfExists(path);
    }
    close();
  }

  @Override
  public void close() throws IOException {
    try (stream;
        lockHolder) {
      if (!settled) {
        settled = true;
        if (keptBytes > 0) {
          lockHolder.truncate(keptBytes);
        } else {
          Files.deleteIfExists(path);
        }
      }
    }
  }

  /**
   * Clears away a leftover partial file. A JFR file is usable even when unfinished, so it is moved
   * aside, and its new path is returned. Otherwise returns null.
   */
  private static @Nullable Path makeRoomFor(Path file) throws IOException {
    Path path = Path.of(file + SUFFIX);
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      throw OutputFile.refusal(file.toString(), path + " is a folder; move it away");
    }
    if (Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      try (FileChannel leftover = FileChannel.open(path, READ, NOFOLLOW_LINKS)) {
        if (lockedByAnother(leftover, /* shared= */ true)) {
          throw OutputFile.refusal(
              file.toString(), "it is already being recorded to; choose another name");
        }
        byte[] start = Channels.newInputStream(leftover).readNBytes(JfrReader.MAGIC_BYTES);
        if (JfrReader.recognises(start)) {
          return Files.move(path, firstFreeAfter(path));
        }
      }
    }
    Files.deleteIfExists(path);
    return null;
  }

  private static Path firstFreeAfter(Path path) {
    int number = 1;
    while (Files.exists(Path.of(path + "." + number), NOFOLLOW_LINKS)) {
      number++;
    }
    return Path.of(path + "." + number);
  }

  /** Tries to take the lock, and returns whether somebody else has it. */
  private static boolean lockedByAnother(FileChannel channel, boolean shared) {
    try {
      return channel.tryLock(0, Long.MAX_VALUE, shared) == null;
    } catch (OverlappingFileLockException e) {
      return true;
    } catch (IOException e) {
      // Some network file systems have no locks, which is no reason to refuse them.
      return false;
    }
  }
}
