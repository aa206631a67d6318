package dev.jfathom.it.confined;

import static dev.jfathom.it.confined.Seen.HIDDEN_IN_DUMP;
import static dev.jfathom.it.confined.Stage.AS_WE_ARE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jfathom.elf.file.BuildId;
import dev.jfathom.elf.file.ElfFile;
import dev.jfathom.elf.file.Section;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Machine;
import dev.jfathom.it.harness.Running;
import dev.jfathom.it.harness.Workload;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Root reads a Tenant on a stripped JDK, in a mount namespace where each test puts a trap in the
 * place of a file that jfathom looks for. The real debug file is where only the host has it.
 */
class TrapsTest {
  private static final int OWNER = 61005;

  private static Stage stage;
  private static Running target;
  private static Path jdk;
  private static Path onHost;

  /** What the target sees as libjvm.so's debug file. */
  private static Path debug;

  @BeforeAll
  static void startTheTarget(@TempDir Path folder) throws IOException {
    List<String> asOwner = Machine.asUser(OWNER);
    Machine.requireProgram("objcopy");
    Machine.require(Files.isDirectory(Path.of("/usr/lib/debug")), "a folder /usr/lib/debug");
    stage = new Stage(folder);
    jdk = stage.copyOfJdk("jdk");
    Path library = jdk.resolve("lib/server/libjvm.so");
    onHost = Files.createDirectory(stage.folder.resolve("host")).resolve("libjvm.debug");
    Command.of("objcopy", "--only-keep-debug", library, onHost).run().succeeded();
    Command.of("objcopy", "--strip-all", library).run().succeeded();
    String id = BuildId.of(ElfFile.of(Files.readAllBytes(library))).hex();
    Path installed = stage.folder.resolve("debug/.build-id/" + id.substring(0, 2));
    debug = Files.createDirectories(installed).resolve(id.substring(2) + ".debug");
    Files.writeString(stage.folder.resolve("arguments"), "-cp . Tenant");
    target =
        stage.start(
            Stage.unshare(AS_WE_ARE, "--mount"),
            stage.after("mount --bind debug /usr/lib/debug; mount -t tmpfs hidden host"),
            List.of(asOwner, Stage.java(jdk), "@arguments"));
  }

  @AfterAll
  static void endTheTarget() {
    if (target != null) {
      target.close();
      stage.removeLinks();
    }
  }

  @Test
  void aSymlinkIsFollowedInsideItsRootAndNotOutOfIt() throws IOException {
    Files.copy(onHost, debug.resolveSibling("inside"));
    Path inside =
        Path.of("/usr/lib/debug").resolve(stage.folder.resolve("debug").relativize(debug));

    Files.createSymbolicLink(cleared(debug), inside.resolveSibling("inside"));
    assertThat(dump()).contains(HIDDEN_IN_DUMP);
    Files.createSymbolicLink(cleared(debug), onHost);
    assertThat(dump()).doesNotContain(HIDDEN_IN_DUMP);
  }

  @Test
  void fifosBlockNothing() throws IOException {
    Path arguments = stage.folder.resolve("arguments");
    Command.of("mkfifo", cleared(debug), cleared(arguments), cleared(jdk.resolve("release")))
        .run()
        .succeeded();

    assertThat(Seen.recordTenant(stage, AS_WE_ARE, target.pid()).summary())
        .startsWith("Recorded java ");
    assertThat(stage.jfathom(AS_WE_ARE, "ps").run().stdout())
        .containsPattern("(?m)^ *" + target.pid() + " +\\S+ +" + Runtime.version().feature());
  }

  /** A blocking open would eventually succeed, when the kernel breaks the lease, and give names. */
  @Test
  void aLeasedFileIsNotWaitedFor() throws IOException {
    Files.copy(onHost, cleared(debug));
    try (Running _ = stage.start(Workload.program("lease"), debug)) {
      assertThat(dump()).doesNotContain(HIDDEN_IN_DUMP);
    }
  }

  @Test
  void aFileThatOnlyRootMayReadIsNotQuoted() throws IOException {
    Path arguments = Files.writeString(cleared(stage.folder.resolve("arguments")), "Secret");
    Command.of("chmod", "600", arguments).run().succeeded();

    assertThat(dump()).contains("(java, pid").doesNotContain("Secret");
  }

  @Test
  void aHugeTableInASparseFileFitsASmallHeap() throws IOException {
    byte[] bytes = Files.readAllBytes(onHost);
    Section symbols = ElfFile.of(bytes).section(".symtab");
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    // The section's header is near the end, and has its offset and then its size.
    int at = bytes.length - 2 * Long.BYTES;
    while (file.getLong(at) != symbols.offset()
        || file.getLong(at + Long.BYTES) != symbols.size()) {
      at--;
    }
    file.putLong(at + Long.BYTES, 1 << 30);
    try (RandomAccessFile sparse = new RandomAccessFile(cleared(debug).toFile(), "rw")) {
      sparse.write(bytes);
      sparse.setLength(100L << 30);
    }

    assertThat(Seen.dumpTenant(stage, List.of("env", "JAVA_TOOL_OPTIONS=-Xmx64m"), target.pid()))
        .contains(HIDDEN_IN_DUMP);
  }

  private static String dump() {
    return Seen.dumpTenant(stage, AS_WE_ARE, target.pid());
  }

  private static Path cleared(Path file) throws IOException {
    Files.deleteIfExists(file);
    return file;
  }
}
