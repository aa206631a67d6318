package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.collapsed.CollapsedReader;
import dev.jfathom.formats.jfr.read.JfrReader;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads a stored profile: JFR or collapsed stacks, as its content tells. */
public final class ProfileReader {
  private static final int MAX_TEXT_GIB = 4;

  private ProfileReader() {}

  /**
   * The whole profile. If the file is cut short, a note says so.
   *
   * @throws SetupException if it cannot be read; the message names the file
   */
  public static Profile read(Path file) {
    return read(file, Selection.ALL, _ -> {});
  }

  /**
   * A part of the profile.
   *
   * @param warnings told if the file is cut short, as the profile's notes also are
   * @throws SetupException if it cannot be read, or lacks that part; the message names the file
   */
  public static Profile read(Path file, Selection selection, Consumer<String> warnings) {
    if (Files.isDirectory(file)) {
      throw refusal(file, "that is a folder; name a file in it");
    }
    try (PushbackInputStream in =
        new PushbackInputStream(Files.newInputStream(file), JfrReader.MAGIC_BYTES)) {
      byte[] start = in.readNBytes(JfrReader.MAGIC_BYTES);
      if (JfrReader.recognises(start)) {
        return JfrReader.read(file, selection, warnings);
      }
      if (Files.size(file) > (long) MAX_TEXT_GIB << 30) {
        throw new SetupException(
            "it is no JFR file, and collapsed stacks are limited to %d GiB; split or filter it"
                .formatted(MAX_TEXT_GIB));
      }
      in.unread(start);
      return selection.apply(CollapsedReader.read(in, String.valueOf(file.getFileName())));
    } catch (OutOfMemoryError e) {
      throw refusal(file, "it does not fit in memory; pick a part with -e, --from and --to");
    } catch (NoSuchFileException e) {
      Path partial = Path.of(file + PartialFile.SUFFIX);
      throw refusal(
          file,
          Files.exists(partial)
              ? "its recording has not finished; what there is so far is in " + partial
              : "there is no such file");
    } catch (AccessDeniedException e) {
      throw refusal(file, "no permission; change its permissions or run as its owner");
    } catch (IOException | SetupException e) {
      throw refusal(file, String.valueOf(e.getMessage()));
    }
  }

  private static SetupException refusal(Path file, String problem) {
    return new SetupException(SafeText.of("cannot read " + file + ": " + problem));
  }
}
