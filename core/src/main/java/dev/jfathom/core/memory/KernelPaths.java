package dev.jfathom.core.memory;

/** Paths as the kernel gives them, with a mark at the end if the file has been deleted. */
public final class KernelPaths {
  private static final String DELETED = " (deleted)";

  private KernelPaths() {}

  /** The last part, without the mark. */
  public static String fileName(String path) {
    return withoutMark(path).substring(path.lastIndexOf('/') + 1);
  }

  public static String withoutMark(String path) {
    return path.endsWith(DELETED) ? path.substring(0, path.length() - DELETED.length()) : path;
  }
}
