package dev.jfathom.cli.packaging;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Upgrades a jar's pre-Java 7 classes, by adding stack maps and raising their version. Otherwise
 * the JVM will not keep them linked in an AOT cache, nor any class that was verified against them.
 *
 * <p>Usage: {@code RaiseClassVersions JAR}
 */
final class RaiseClassVersions {
  private static final ClassTransform RAISE =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen(ClassTransform.dropping(element -> element instanceof ClassFileVersion))
          .andThen(
              ClassTransform.endHandler(type -> type.withVersion(ClassFile.JAVA_8_VERSION, 0)));

  private RaiseClassVersions() {}

  public static void main(String[] args) throws IOException {
    Path jar = Path.of(args[0]);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
        FileSystem entries = FileSystems.newFileSystem(jar);
        Stream<Path> paths = Files.walk(entries.getPath("/"))) {
      ClassFile classFiles =
          ClassFile.of(
              ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
              ClassFile.ClassHierarchyResolverOption.of(
                  ClassHierarchyResolver.ofResourceParsing(loader).cached()));
      for (Path path : paths.filter(entry -> entry.toString().endsWith(".class")).toList()) {
        ClassModel type = classFiles.parse(path);
        if (type.majorVersion() < ClassFile.JAVA_7_VERSION) {
          Files.write(path, classFiles.transformClass(type, RAISE));
        }
      }
    }
  }
}
