package dev.jfathom.core.view;

import dev.jfathom.core.profile.Profile;
import java.io.IOException;
import java.io.OutputStream;

/** Writes profiles in one format. */
public interface ProfileWriter {
  /** Flushes the stream and leaves it open. Text is UTF-8 whatever the locale. */
  void write(Profile profile, ViewOptions options, OutputStream out) throws IOException;
}
