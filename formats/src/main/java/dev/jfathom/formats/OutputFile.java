package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.RecordingInfo;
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
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The destination of a profile. Open it before recording, so that an unwritable destination is
 * found before any work is lost. Write it at once or in parts, and always close it.
 *
 * <p>In the name, {@code %t} is the time of opening and {@code %p} the pid in the profile. A file
 * is replaced only by a finished one. Devices, pipes and open descriptors are written directly.
 */
public final class OutputFile implements AutoCloseable {
  private static final String PID = "%p";
  public static final String TIME = "%t";
  private static final DateTimeFormatter TIME_FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT);

  private static final Pattern NUMBERED_DESCRIPTOR =
      Pattern.compile("(?:/dev/fd|/proc/self/fd)/([0-9]{1,9})");

  private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
  private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

  /** The name, with only {@link #PID} left to expand. */
  private final String name;

  /**
   * The file that is written until the profile is finished; null if the destination is a device, a
   * pipe or a descriptor, which is written directly.
   */
  private final @Nullable PartialFile partial;

  private @Nullable OutputStream direct;

  /** The name with the pid filled in; null until the first part is written. */
  private @Nullable Path path;

  private OutputFile(String name, @Nullable PartialFile partial) {
    this.name = name;
    this.partial = partial;
  }

  /**
   * Checks that the destination can be written, and creates and locks its partial file.
   *
   * @throws SetupException if it cannot be written
   */
  public static OutputFile open(String pattern) {
    String name = withTime(pattern, Instant.now());
    if (name.isEmpty()) {
      throw new SetupException("the output's name is empty; name a file, such as profile.html");
    }
    if (name.substring(0, name.lastIndexOf('/') + 1).contains(PID)) {
      throw refusal(name, "%p is expanded only in a file's own name; take it out of the folder");
    }
    try {
      // A command that is yet to be launched has no pid. Our own pid also gives a unique name in
      // the same folder, so it serves for the checks.
      Path path = withPid(name, ProcessHandle.current().pid());
      if (name.endsWith("/") || Files.isDirectory(path)) {
        throw refusal(name, "that is a folder; name a file in it");
      }
      if (standardStream(path) == null && Files.exists(path) && !Files.isWritable(path)) {
        throw refusal(name, "it is read-only; change its permissions or choose another name");
      }
      return new OutputFile(name, isDirect(path) ? null : PartialFile.create(path));
    } catch (InvalidPathException e) {
      throw refusal(
          name, "it is not a valid file name in this locale; use ASCII or a UTF-8 locale");
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  /**
   * As {@link #open}, for a later period of a recording, but never replaces a file with a
   * timestamped name. If the name is taken, as after the clock was set back, the time in it
   * advances to the next free second.
   */
  public static OutputFile openLater(String pattern, RecordingInfo period) {
    Instant time = period.start();
    while (pattern.contains(TIME) && Files.exists(withPid(withTime(pattern, time), period.pid()))) {
      time = time.plusSeconds(1);
    }
    return open(withTime(pattern, time));
  }

  /** Where the partial JFR file of an earlier, killed recording was moved, if there was one. */
  public Optional<Path> rescued() {
    return partial == null ? Optional.empty() : partial.rescued();
  }

  /** Does {@link #append} and {@link #finish}. */
  public Path write(Profile profile, ViewOptions options, ProfileWriter writer) {
    append(profile, options, writer);
    return finish();
  }

  /**
   * Writes a profile, or one more slice of it, which stays in the partial file whatever happens
   * later. Writing to a FIFO waits for its reader.
   *
   * @throws SetupException if that fails
   */
  public void append(Profile profile, ViewOptions options, ProfileWriter writer) {
    Path file = withPid(name, profile.info().pid());
    path = file;
    try {
      if (partial == null) {
        writer.write(profile, options, directStream(file));
      } else {
        writer.write(profile, options, partial.stream());
        partial.keepAs(file);
      }
    } catch (IOException e) {
      SetupException failure = failure(file.toString(), e);
      Optional<Path> kept = keptParts();
      close();
      throw kept.isEmpty()
          ? failure
          : new SetupException(
              SafeText.of(failure.getMessage() + ". The part that was written is in " + kept.get()),
              e);
    }
  }

  /**
   * Renames the partial file to its final name, and closes it.
   *
   * @return where it is
   * @throws SetupException if that fails
   */
  public Path finish() {
    Path file = Objects.requireNonNull(path, "nothing was written");
    try {
      if (partial != null) {
        partial.finishAs(file);
      }
      return file;
    } catch (IOException e) {
      throw failure(file.toString(), e);
    } finally {
      close();
    }
  }

  /**
   * Writes a whole profile under the final name, without touching the parts that were appended.
   * Those stay in the partial file until {@link #discard}.
   *
   * @return where it is
   * @throws SetupException if that fails
   */
  public Path writeBesideParts(Profile profile, ViewOptions options, ProfileWriter writer) {
    Path file = withPid(name, profile.info().pid());
    try {
      PartialFile.restoreFolderOf(file);
      try (PartialFile whole = PartialFile.create(Path.of(file + ".new"))) {
        writer.write(profile, options, whole.stream());
        whole.finishAs(file);
      }
      return file;
    } catch (IOException e) {
      throw failure(file.toString(), e);
    }
  }

  /** Whether parts go to a partial file, and not to a device, a pipe or an open descriptor. */
  public boolean hasPartialFile() {
    return partial != null;
  }

  /** The folder of the partial file, if there is one. */
  public Optional<Path> folder() {
    return partial == null ? Optional.empty() : Optional.of(partial.folder());
  }

  /** The partial file, if it holds whole parts. */
  public Optional<Path> keptParts() {
    return partial == null ? Optional.empty() : partial.kept();
  }

  /** Whether the partial file is smaller than the free space on its file system. */
  public boolean leavesRoom() {
    return partial == null || partial.leavesRoom();
  }

  /** The file with content that a profile of this process would replace, if there is one. */
  public Optional<Path> earlierFile(int pid) {
    return Optional.of(withPid(name, pid))
        .filter(file -> partial != null && file.toFile().length() > 0);
  }

  /** As {@link #close}, but also removes the parts that were appended and not put in place. */
  public void discard() {
    try {
      if (partial != null) {
        partial.discard();
      }
    } catch (IOException e) {
      throw failure(name, e);
    }
    close();
  }

  /** Closes the output. The partial file is removed unless it contains a complete part. */
  @Override
  public void close() {
    try {
      if (partial != null) {
        partial.close();
      } else if (direct != null) {
        direct.close();
      }
    } catch (IOException e) {
      throw failure(name, e);
    }
  }

  private OutputStream directStream(Path file) throws IOException {
    OutputStream standard = standardStream(file);
    if (standard != null) {
      return standard;
    }
    if (direct == null) {
      direct = Files.newOutputStream(file, StandardOpenOption.APPEND);
    }
    return direct;
  }

  private static String withTime(String pattern, Instant time) {
    return pattern.replace(TIME, TIME_FORMAT.format(time.atZone(ZoneId.systemDefault())));
  }

  private static Path withPid(String name, long pid) {
    return Path.of(name.replace(PID, Long.toString(pid)));
  }

  /** The number of the open descriptor that a name such as /dev/stdout refers to, or else -1. */
  public static int descriptorOf(String name) {
    Matcher numbered = NUMBERED_DESCRIPTOR.matcher(name);
    return switch (name) {
      case "/dev/stdout" -> 1;
      case "/dev/stderr" -> 2;
      default -> numbered.matches() ? Integer.parseInt(numbered.group(1)) : -1;
    };
  }

  /**
   * The JVM's own stream for stdout or stderr, or null for any other path. Reopening those by name
   * would lose their file position, and fails if they are sockets.
   */
  private static @Nullable OutputStream standardStream(Path path) {
    return switch (descriptorOf(path.toAbsolutePath().normalize().toString())) {
      case 1 -> STDOUT;
      case 2 -> STDERR;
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
              "its folder does not exist or does not allow new files; create it or choose another";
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
