package dev.jfathom.it.harness;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A JDK whose libjvm.so has no symbol table, as some distributions ship it. */
public final class StrippedJdk {
  /** The launcher and the VM find the JDK by their real paths, so these two cannot be links. */
  private static final String SCRIPT =
      """
      set -e
      rm -rf "$1"
      cp -rs "$(realpath "$0")" "$1"
      cp --remove-destination "$0/bin/java" "$1/bin/java"
      for library in $(cd "$1" && find . -path '*/server/libjvm.so'); do
        rm "$1/$library"
        objcopy --strip-all -R.gnu_debuglink -R.note.gnu.build-id "$0/$library" "$1/$library"
      done
      """;

  private static final Map<Integer, Jdk> MADE = new HashMap<>();

  private StrippedJdk() {}

  /** Made on the first call, mostly of links to the files of the installed JDK. */
  public static synchronized Jdk of(int release) {
    return MADE.computeIfAbsent(release, _ -> strip(Jdk.of(release)));
  }

  private static Jdk strip(Jdk jdk) {
    Machine.requireProgram("objcopy");
    Path home = Project.BUILD.resolve("stripped-jdk" + jdk.release());
    Command.of("sh", "-c", SCRIPT, jdk.home(), home).run().succeeded();
    return new Jdk(jdk.release(), home);
  }
}
