package dev.jfathom.it.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.cli.Main;
import dev.jfathom.it.harness.Collapsed;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Running;
import dev.jfathom.linux.sys.CFunction;
import dev.jfathom.linux.sys.NativeBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs jfathom's commands with no JVM of their own, whose start takes 30 s under emulation. */
final class InThisJvm {
  private static final int SECONDS = 20;
  private static final int STDOUT = 1;
  private static final int O_WRONLY = 1;
  private static final CFunction OPEN = new CFunction("open");
  private static final CFunction CLOSE = new CFunction("close");
  private static final CFunction DUP = new CFunction("dup");
  private static final CFunction DUP2 = new CFunction("dup2");

  private InThisJvm() {}

  /** The real samples of a recording. Stacks start with their thread. */
  static Collapsed record(Running target, Object... options) throws IOException {
    return recordFor(SECONDS, target.pid(), options);
  }

  static Collapsed recordFor(int seconds, long pid, Object... options) throws IOException {
    Path file = Files.createTempFile("profile", ".collapsed");
    run("record", "-t", "-l", "-d", seconds, "-f", file, List.of(options), pid);
    return Collapsed.read(file).where(stack -> !stack.has("[unsampled]"));
  }

  /** Returns the standard output of a command that has to succeed. */
  static String run(Object... arguments) throws IOException {
    // The commands write to the descriptor, and not to System.out.
    Path file = Files.createTempFile("output", ".txt");
    int saved = DUP.call(STDOUT, 0);
    NativeBuffer path = NativeBuffer.scratch();
    path.bytes().put(0, file.toString().getBytes(UTF_8));
    int opened = OPEN.call(path.address(), O_WRONLY);
    DUP2.call(opened, STDOUT);
    CLOSE.call(opened, 0);
    try {
      assertThat(Main.run(Command.words(arguments).toArray(String[]::new))).as("status").isZero();
    } finally {
      DUP2.call(saved, STDOUT);
      CLOSE.call(saved, 0);
    }
    return Files.readString(file);
  }
}
