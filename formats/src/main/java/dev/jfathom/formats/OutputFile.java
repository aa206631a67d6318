package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.view.ProfileWriter;
import dev.jfathom.core.view.ViewOptions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The place where a profile will go. Open it before recording, so that a place that cannot be
 * written costs no recording; write once; close it in any case.
 *
 * <p>In the name, {@code %t} is the time of opening and {@code %p} the pid in the profile. A file
 * is replaced only by a finished one. Devices, pipes and open descriptors are written directly.
 */
public final class OutputFile implements AutoCloseable {
  private static final String PID = "%p";
  private static final String TIME = "%t";
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

  /** The name, with only {@link #PID} left to expand. */
  private final String name;

  /** Null if the place is written directly. */
  private final @Nullable PartialFile partial;

  private OutputFile(String name, @Nullable PartialFile partial) {
    this.name = name;
    this.partial = partial;
  }

  /**
   * Checks the place and reserves it.
   *
   * @throws SetupException if it cannot be written
   */
  public static OutputFile open(String pattern) {
    String name =
        pattern.replace(TIME, TIME_FORMAT.format(LocalDateTime.now(ZoneId.systemDefault())));
    if (name.isEmpty()) {
      throw new SetupException("the output's name is empty; name a file, such as profile.html");
    }
    if (name.substring(0, name.lastIndexOf('/') + 1).contains(PID)) {
      throw refusal(name, "%p is expanded only in a file's own name; take it out of the folder");
    }
    try {
      // A launched command has no pid yet. Ours is as unique, and tests the same folder.
      Path path = withPid(name, ProcessHandle.current().pid());
      if (name.endsWith("/") || Files.isDirectory(path)) {
        throw refusal(name, "that is a folder; name a file in it");
      }
      if (standardStream(path) == null && Files.exists(path) && !Files.isWritable(path)) {
        throw refusal(name, "it is read-only; change its permissions or choose another name");
      }
      return new OutputFile(name, isDirect(path) ? null : PartialFile.create(path));
    } catch (InvalidPathException e) {
      throw refusal(name, "it is no file name in this locale; use ASCII or a UTF-8 locale");
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  /**
   * Writes the profile and puts it in place. Writing to a FIFO waits for its reader.
   *
   * @return where it is
   * @throws SetupException if that fails
   */
  public Path write(Profile profile, ViewOptions options, ProfileWriter writer) {
    Path path = withPid(name, profile.info().pid());
    FileDescriptor standard = standardStream(path);
    try {
      if (partial != null) {
        try (partial) {
          writer.write(profile, options, partial.stream());
          partial.finishAs(path);
        }
      } else if (standard != null) {
        writer.write(profile, options, new FileOutputStream(standard));
      } else {
        try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
          writer.write(profile, options, out);
        }
      }
      return path;
    } catch (IOException e) {
      throw failure(path.toString(), e);
    }
  }

  /** Removes what was reserved, unless the profile was written. */
  @Override
  public void close() {
    try {
      if (partial != null) {
        partial.close();
      }
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private static Path withPid(String name, long pid) {
    return Path.of(name.replace(PID, Long.toString(pid)));
  }

  /** Opening these anew would lose their position in a file, and fails if they are sockets. */
  private static @Nullable FileDescriptor standardStream(Path path) {
    return switch (path.toAbsolutePath().normalize().toString()) {
      case "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1" -> FileDescriptor.out;
      case "/dev/stderr", "/dev/fd/2", "/proc/self/fd/2" -> FileDescriptor.err;
      default -> null;
    };
  }

  private static boolean isDirect(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    boolean isDescriptor = absolute.startsWith("/dev/fd") || absolute.startsWith("/proc/self/fd");
    return standardStream(path) != null
        || (Files.exists(path) && (isDescriptor || !Files.isRegularFile(path)));
  }

  private static SetupException failure(String name, IOException cause) {
    String problem =
        switch (cause) {
          case NoSuchFileException _ ->
              "its folder does not exist or takes no files; create it or choose another";
          case AccessDeniedException _ ->
              "no permission to write in its folder; choose another folder";
          case FileSystemException e when e.getReason() != null ->
              e.getReason() + "; choose another place";
          default -> cause.getMessage() + "; choose another place";
        };
    SetupException failure = refusal(name, problem);
    failure.initCause(cause);
    return failure;
  }

  static SetupException refusal(String name, String problem) {
    return new SetupException(SafeText.of("cannot write " + name + ": " + problem));
  }
}
