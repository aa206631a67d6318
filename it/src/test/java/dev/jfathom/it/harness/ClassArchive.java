package dev.jfathom.it.harness;

import java.util.List;

/** Gives the jar under test the class data archive that the launcher makes for its own builds. */
final class ClassArchive {
  private static boolean made;

  private ClassArchive() {}

  static synchronized void ensure() {
    if (!made) {
      made = true;
      Jdk jdk = Jdk.current();
      String archive = Project.JAR.toString().replaceFirst("jar$", "jsa");
      Command.of(
              List.of(jdk.java(), "@" + Project.ROOT.resolve("scripts/jvm.options")),
              List.of("-XX:ArchiveClassesAtExit=" + archive, "-jar", Project.JAR),
              List.of(
                  "-i",
                  "1ms",
                  "-o",
                  "collapsed",
                  "--",
                  jdk.home().resolve("bin/javac"),
                  "-version"))
          .run();
    }
  }
}
