package dev.jfathom.formats.jfr;

import dev.jfathom.core.profile.Profile;
import dev.jfathom.core.profile.ProfiledThread;
import dev.jfathom.core.view.ViewOptions;
import dev.jfathom.formats.TestProfile;
import dev.jfathom.formats.jfr.write.JfrWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Makes JFR files. */
public final class Stored {
  static final Duration SLICE = Duration.ofSeconds(5);

  private Stored() {}

  public static byte[] bytes(Profile... slices) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    JfrWriter writer = new JfrWriter();
    for (Profile slice : slices) {
      writer.write(slice, ViewOptions.DEFAULT, out);
    }
    return out.toByteArray();
  }

  public static Path file(Path folder, Profile... slices) throws IOException {
    return file(folder, bytes(slices));
  }

  public static Path file(Path folder, byte[] content) throws IOException {
    return Files.write(folder.resolve("profile.jfr"), content);
  }

  /** The slice with this number in a sequence of slices. Its thread 1 gets the given name. */
  public static Profile slice(int number, String threadName, TestProfile content) {
    Profile profile = content.build();
    return new Profile(
        profile.info().withSpan(profile.info().start().plus(SLICE.multipliedBy(number)), SLICE),
        profile.frames(),
        profile.stacks(),
        List.of(new ProfiledThread(profile.info().pid(), 1, threadName)),
        profile.series());
  }
}
