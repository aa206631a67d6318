package dev.jfathom.it.proof;

import dev.jfathom.core.frame.Routine;
import dev.jfathom.it.harness.Jdk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The class files of a JDK and a class path, by names such as {@code java/lang/Thread}. */
final class ClassFiles implements AutoCloseable {
  private final List<FileSystem> opened = new ArrayList<>();
  private final List<Path> roots = new ArrayList<>();
  private final Map<String, Optional<ClassModel>> classes = new HashMap<>();

  ClassFiles(Jdk jdk, List<Path> classPath) throws IOException {
    List<Path> entries = new ArrayList<>();
    if (jdk.release() == 8) {
      for (String folder : List.of("jre/lib", "jre/lib/ext", "lib")) {
        entries.addAll(jarsIn(jdk.home().resolve(folder)));
      }
    } else {
      Map<String, String> home = Map.of("java.home", jdk.home().toString());
      FileSystem image = FileSystems.newFileSystem(URI.create("jrt:/"), home);
      opened.add(image);
      try (Stream<Path> modules = Files.list(image.getPath("/modules"))) {
        modules.forEach(roots::add);
      }
    }
    entries.addAll(classPath);
    for (Path entry : entries) {
      if (Files.isDirectory(entry)) {
        roots.add(entry);
      } else {
        opened.add(FileSystems.newFileSystem(entry, Map.of("releaseVersion", jdk.release())));
        roots.add(opened.getLast().getPath("/"));
      }
    }
  }

  static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(f -> f.toString().endsWith(".jar") && Files.exists(f)).sorted().toList();
    }
  }

  Optional<ClassModel> find(String name) {
    return classes.computeIfAbsent(name, this::read);
  }

  Optional<MethodModel> find(Routine routine) {
    return find(routine.owner()).stream()
        .flatMap(type -> type.methods().stream())
        .filter(method -> method.methodName().equalsString(routine.name()))
        .filter(method -> method.methodType().equalsString(routine.signature()))
        .findFirst();
  }

  boolean isInterface(String name) {
    return find(name).filter(type -> type.flags().has(AccessFlag.INTERFACE)).isPresent();
  }

  /** Whether a type is the other one, or extends or implements it. */
  boolean isSubtype(String name, String other) {
    return name.equals(other)
        || other.equals("java/lang/Object")
        || find(name).stream()
            .flatMap(type -> Stream.concat(type.superclass().stream(), type.interfaces().stream()))
            .anyMatch(parent -> isSubtype(parent.asInternalName(), other));
  }

  /** Empty unless an instruction starts at the index. */
  static Optional<Instruction> instructionAt(MethodModel method, int bytecodeIndex) {
    int index = 0;
    for (CodeElement element : method.code().map(code -> code.elementList()).orElse(List.of())) {
      if (element instanceof Instruction instruction) {
        if (index == bytecodeIndex) {
          return Optional.of(instruction);
        }
        index += instruction.sizeInBytes();
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() throws IOException {
    for (FileSystem files : opened) {
      files.close();
    }
  }

  private Optional<ClassModel> read(String name) {
    for (Path root : roots) {
      Path file = root.resolve(name + ".class");
      if (Files.isRegularFile(file)) {
        try {
          return Optional.of(ClassFile.of().parse(file));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return Optional.empty();
  }
}
