package dev.jfathom.process.unwind;

import dev.jfathom.core.SetupException;
import dev.jfathom.core.frame.FrameTable;
import dev.jfathom.core.memory.Mapping;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.linux.proc.ProcessRoot;
import dev.jfathom.linux.process.ProcessMemory;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the Java version of a running JVM, in the form of {@code java -version}. */
public final class JvmVersion {
  /** As in {@code lib/server/libjvm.so}, or Java 8's {@code jre/lib/amd64/server/libjvm.so}. */
  private static final Pattern LIBRARY_IN_HOME =
      Pattern.compile("(.*?)(/jre)?/lib(/amd64|/aarch64|/i386|/arm)?/[^/]+/libjvm\\.so");

  private static final Pattern RELEASE_LINE =
      Pattern.compile("^JAVA_VERSION=\"([\\w.+-]{1,32})\"", Pattern.MULTILINE);
  private static final int MAX_RELEASE_FILE_SIZE = 16 << 10;

  /** Java 8's VM calls itself 25, followed by the number of the update. */
  private static final Pattern DESCRIPTION =
      Pattern.compile("HotSpot (?:8 \\(25\\.(\\d+)|([\\d.]+))");

  private JvmVersion() {}

  /** The JDK's release file is quick to read and needs fewer rights; memory always knows. */
  public static Optional<String> of(ProcessFiles process) {
    return JvmLibrary.mappingIn(process)
        .flatMap(library -> fromReleaseFile(process, library).or(() -> fromMemory(process)));
  }

  /** After an upgrade the library's path is marked as deleted, and so does not match. */
  private static Optional<String> fromReleaseFile(ProcessFiles process, Mapping library) {
    Matcher home = LIBRARY_IN_HOME.matcher(library.path());
    if (!home.matches()) {
      return Optional.empty();
    }
    return new ProcessRoot(process)
        .text(home.group(1) + "/release", MAX_RELEASE_FILE_SIZE)
        .map(RELEASE_LINE::matcher)
        .filter(Matcher::find)
        .map(line -> line.group(1));
  }

  private static Optional<String> fromMemory(ProcessFiles process) {
    try {
      ProcessMemory memory = new ProcessMemory(process.pid());
      Unwinding unwinding =
          new Unwinding(
              process.architecture(), memory, new ProcessImages(process), new FrameTable(), false);
      Matcher version = DESCRIPTION.matcher(unwinding.openJvm() ? unwinding.runtime() : "");
      if (!version.lookingAt()) {
        return Optional.empty();
      }
      return Optional.of(version.group(1) != null ? "1.8.0_" + version.group(1) : version.group(2));
    } catch (SetupException unreadableOrUnsupported) {
      return Optional.empty();
    }
  }
}
