package dev.jfathom.it.harness;

/** Gives the jar under test the AOT cache that most commands use in the launcher's own builds. */
final class ClassArchive {
  private static boolean made;

  private ClassArchive() {}

  static synchronized void ensure() {
    if (!made) {
      made = true;
      Command.of(Project.ROOT.resolve("scripts/train"), Jdk.current().home(), Project.JAR, "record")
          .run()
          .succeeded();
    }
  }
}
