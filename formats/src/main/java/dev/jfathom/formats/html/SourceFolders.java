package dev.jfathom.formats.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds source files in the folders of {@code --source}. Every path comes from listing those
 * folders, with no link followed, so no name from a target can lead outside them.
 */
final class SourceFolders {
  static final int MAX_FILE_BYTES = 2 << 20;
  static final int MAX_ENTRIES = 1_000_000;

  /** How many files with the right name but in the wrong folder are read to check their package. */
  private static final int MAX_MISPLACED = 20;

  private static final Pattern PACKAGE =
      Pattern.compile("(?m)^[ \\t\\x{feff}]*+package[ \\t]++([^\\s;]++)");

  private final Map<String, List<Path>> filesByName = new HashMap<>();
  private int entries;

  /** Lists the files that have one of the names. Hidden and unreadable ones are passed over. */
  SourceFolders(List<Path> folders, Set<String> names) throws IOException {
    for (Path folder : folders) {
      for (Path file : list(folder.toRealPath(), names)) {
        filesByName.computeIfAbsent(nameOf(file), _ -> new ArrayList<>()).add(file);
      }
    }
  }

  /** Whether the folders had more than {@link #MAX_ENTRIES}, so that some were not seen. */
  boolean gaveUp() {
    return entries > MAX_ENTRIES;
  }

  /** The text of the file in its package's folder, or else of one that declares the package. */
  Optional<String> read(SourceName name) {
    List<Path> files = filesByName.getOrDefault(name.likelyFile(), List.of());
    String ending = "/" + name.packageName().replace('.', '/') + "/" + name.likelyFile();
    return files.stream()
        .filter(file -> file.toString().endsWith(ending))
        .findFirst()
        .flatMap(SourceFolders::text)
        .or(() ->
            files.stream()
                .limit(MAX_MISPLACED)
                .flatMap(file -> text(file).stream())
                .filter(text -> declaredPackage(text).equals(name.packageName()))
                .findFirst());
  }

  private List<Path> list(Path root, Set<String> names) throws IOException {
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(root) && isHidden(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : count();
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()
                && attributes.size() <= MAX_FILE_BYTES
                && !isHidden(file)
                && names.contains(nameOf(file))) {
              found.add(file);
            }
            return count();
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) {
            return count();
          }
        });
    found.sort(null);
    return found;
  }

  private FileVisitResult count() {
    entries++;
    return gaveUp() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
  }

  private static boolean isHidden(Path path) {
    return nameOf(path).startsWith(".");
  }

  private static String nameOf(Path path) {
    return String.valueOf(path.getFileName());
  }

  private static String declaredPackage(String text) {
    Matcher declaration = PACKAGE.matcher(text);
    return declaration.find() ? declaration.group(1) : "";
  }

  private static Optional<String> text(Path file) {
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.of(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8));
    } catch (IOException _) {
      // An unreadable source file must not cost the profile. The page says that it is missing.
      return Optional.empty();
    }
  }
}
