package dev.jfathom.formats;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code FILE.partial}: locked while it is written, then renamed or removed. */
final class PartialFile implements Closeable {
  private final Path path;

  /** Not a view of {@link #lockHolder}, because an interrupt would close that. */
  private final OutputStream stream;

  private final FileChannel lockHolder;
  private boolean settled;

  private PartialFile(Path path) throws IOException {
    this.path = path;
    // Exclusive creation follows no link, even one that appears after the removal of leftovers.
    stream = Files.newOutputStream(path, CREATE_NEW);
    lockHolder = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
    var _ = lockedByAnother(lockHolder, /* shared= */ false);
  }

  /** Takes the place of whatever a killed recording left, but not of a running one's file. */
  static PartialFile create(Path file) throws IOException {
    Path path = Path.of(file + ".partial");
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      throw OutputFile.refusal(file.toString(), path + " is a folder; move it away");
    }
    if (Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      try (FileChannel leftover = FileChannel.open(path, READ, NOFOLLOW_LINKS)) {
        if (lockedByAnother(leftover, /* shared= */ true)) {
          throw OutputFile.refusal(
              file.toString(), "it is already being recorded to; choose another name");
        }
      }
    }
    Files.deleteIfExists(path);
    return new PartialFile(path);
  }

  OutputStream stream() {
    return stream;
  }

  /** If only the renaming fails, the file stays: it holds a whole recording. */
  void finishAs(Path file) throws IOException {
    stream.close();
    settled = true;
    try {
      Files.move(path, file, ATOMIC_MOVE);
    } catch (IOException e) {
      throw OutputFile.refusal(
          file.toString(),
          Files.exists(path)
              ? "it cannot be replaced; the finished profile is in " + path
              : path + " was removed during the recording; record again");
    }
  }

  @Override
  public void close() throws IOException {
    try (stream;
        lockHolder) {
      if (!settled) {
        settled = true;
        Files.deleteIfExists(path);
      }
    }
  }

  /** Takes the lock if it is free. */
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
