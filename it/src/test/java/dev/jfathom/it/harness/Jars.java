package dev.jfathom.it.harness;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes small jars, and looks into the one under test. */
public final class Jars {
  private Jars() {}

  /** Writes a jar that holds nothing but a manifest with these attributes. */
  public static Path ofManifest(Path jar, Map<String, String> attributes) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  /**
   * The string constants in jfathom's own classes, by names such as {@code
   * dev/jfathom/Frame.class}.
   */
  public static Map<String, List<String>> stringsOfProduct() throws IOException {
    Map<String, List<String>> strings = new TreeMap<>();
    try (JarFile jar = new JarFile(Project.JAR.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("dev/jfathom/.*\\.class")) {
          strings.put(entry.getName(), stringsIn(jar.getInputStream(entry).readAllBytes()));
        }
      }
    }
    return strings;
  }

  private static List<String> stringsIn(byte[] classFile) {
    List<String> strings = new ArrayList<>();
    for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
      if (entry instanceof StringEntry string) {
        strings.add(string.stringValue());
      }
    }
    return strings;
  }
}
