package dev.jfathom.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the kernel says about a process that a test started. */
public final class Proc {
  private Proc() {}

  /** Whether a jfathom has begun to record: it has mapped a perf event's ring. */
  public static boolean isRecording(long pid) {
    return read(pid, "maps").contains("[perf_event]");
  }

  /** A size from the status file, such as {@code VmRSS}; 0 once the process has ended. */
  public static double megabytes(long pid, String field) {
    Matcher kilobytes = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(read(pid, "status"));
    return kilobytes.find() ? Long.parseLong(kilobytes.group(1)) / 1024.0 : 0;
  }

  private static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc/" + pid, file));
    } catch (IOException processEnded) {
      return "";
    }
  }
}
