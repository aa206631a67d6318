package dev.jfathom.linux.proc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A folder acts as the root of a hostile target. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConfinedFilesTest {
  private static final long STRANGER = 54321;

  @TempDir Path host;
  private Path root;
  private ConfinedFiles files;

  @BeforeEach
  void makeTheRoot() throws IOException {
    root = host.resolve("root");
    Files.createDirectories(root.resolve("a/b"));
    Files.writeString(root.resolve("a/file"), "inside");
    Files.writeString(host.resolve("secret"), "outside");
    files = new ConfinedFiles(root.toString());
  }

  @Test
  void followsSymlinksAsTheTargetWould() throws IOException {
    link("absolute", "/a/b");
    link("a/b/relative", "./../file");
    link("a/high", "../../../../a/file");

    assertThat(text("/absolute/relative")).contains("inside");
    assertThat(text("/absolute/../file")).contains("inside");
    assertThat(text("//a/high")).contains("inside");
    assertThat(files.text("/a/file", 2)).contains("in");
  }

  @Test
  void aFileHasOneIdentityByAnyPathAndACopyHasAnother() throws IOException {
    link("alias", "/a/file");
    Files.copy(root.resolve("a/file"), root.resolve("copy"));

    assertThat(files.map("/a/file").orElseThrow().identity())
        .isNotNull()
        .isEqualTo(files.map("/alias").orElseThrow().identity())
        .isNotEqualTo(files.map("/copy").orElseThrow().identity());
  }

  @Test
  void noPathLeadsOut() throws IOException {
    link("absolute", host.resolve("secret").toString());
    link("relative", "../secret");
    link("folder", host.toString());

    assertThat(root.resolve("absolute")).hasContent("outside");
    assertThat(text("/absolute")).isEmpty();
    assertThat(text("/relative")).isEmpty();
    assertThat(text("/folder/secret")).isEmpty();
    assertThat(text("/../secret")).isEmpty();
  }

  @Test
  @Tag("external")
  void opensOnlyOrdinaryFilesAndKeepsNoDescriptor() throws Exception {
    link("loop", "loop/loop");
    makeFifo(root.resolve("fifo"));
    assertThat(text("/a/file")).isPresent();
    int descriptors = ProcessFiles.self().descriptors().length;

    for (int i = 0; i < 100; i++) {
      for (String path :
          new String[] {"/loop", "/fifo", "/a", "/a/file/x", "/" + "x".repeat(300)}) {
        assertThat(text(path)).as(path).isEmpty();
      }
    }
    assertThat(new ConfinedFiles("/").map("/dev/zero")).isEmpty();
    assertThat(new ConfinedFiles("/").map("/proc/version")).isEmpty();
    assertThat(ProcessFiles.self().descriptors()).hasSizeLessThan(descriptors + 100);
  }

  @Test
  @Tag("external")
  void aFileThatKeepsTurningIntoAFifoBlocksNothing() throws Exception {
    Path fifo = makeFifo(root.resolve("fifo"));
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> swapping =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                swapIn(fifo);
                swapIn(root.resolve("a/file"));
              }
            },
            task -> Thread.ofPlatform().daemon().start(task));

    try {
      for (int found = 0, refused = 0; Math.min(found, refused) < 1000 && !swapping.isDone(); ) {
        Optional<String> text = text("/swapped");
        assertThat(text.orElse("inside")).isEqualTo("inside");
        found += text.isPresent() ? 1 : 0;
        refused += text.isPresent() ? 0 : 1;
      }
    } finally {
      done.set(true);
      swapping.join();
    }
  }

  @Test
  void showsAUserNothingThatItCouldNotRead() throws IOException {
    setMode("", "rwxr-xr-x");
    setMode("a", "rwxr-xr-x");
    setMode("a/file", "rw-r--r--");
    ConfinedFiles strangers = files.openTo(STRANGER);
    assertThat(strangers.map("/a/file")).isPresent();

    setMode("a", "rwx------");
    assertThat(strangers.map("/a/file")).isEmpty();
    setMode("a", "rwxr-xr-x");
    setMode("a/file", "rw-------");
    assertThat(strangers.map("/a/file")).isEmpty();
    assertThat(files.openTo((Integer) Files.getAttribute(root, "unix:uid")).map("/a/file"))
        .isPresent();
  }

  private Optional<String> text(String path) {
    return files.text(path, 100);
  }

  private void link(String name, String to) throws IOException {
    Files.createSymbolicLink(root.resolve(name), Path.of(to));
  }

  private void setMode(String name, String mode) throws IOException {
    Files.setPosixFilePermissions(root.resolve(name), PosixFilePermissions.fromString(mode));
  }

  private void swapIn(Path file) {
    try {
      Path next = Files.createLink(root.resolve("next"), file);
      Files.move(next, root.resolve("swapped"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static Path makeFifo(Path path) throws Exception {
    assertThat(new ProcessBuilder("mkfifo", path.toString()).start().waitFor()).isZero();
    return path;
  }
}
