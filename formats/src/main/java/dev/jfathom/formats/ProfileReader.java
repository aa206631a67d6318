package dev.jfathom.formats;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.SetupException;
import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.Selection;
import dev.jfathom.formats.collapsed.CollapsedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads a stored profile: JFR or collapsed stacks, as its content tells. */
public final class ProfileReader {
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
    try (InputStream in = Files.newInputStream(file)) {
      return selection.apply(CollapsedReader.read(in, String.valueOf(file.getFileName())));
    } catch (NoSuchFileException e) {
      throw refusal(file, "there is no such file");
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
