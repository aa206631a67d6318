package dev.jfathom.it.guest;

import dev.jfathom.it.harness.Arm32Programs;
import dev.jfathom.it.harness.Command;
import dev.jfathom.it.harness.Guest;
import dev.jfathom.it.harness.OtherCpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that is claimed for live arm32 processes; see {@link Arm32Checks}. */
class Arm32InGuest {
  private static Path root;

  @BeforeAll
  static void prepare() throws IOException {
    root = Arm32Programs.prepare();
  }

  @Test
  void nativeProgramsAreDumpedAndSampledWithEitherKindOfTable() {
    run();
  }

  @Test
  void aJvmsWaitingThreadsHaveTheirJavaStacksLiveAndInItsCore() throws IOException {
    run(root);

    Command dump = Command.jfathom("dump", "--core", Arm32Checks.KEPT_CORE, "--sysroot", root);
    Arm32Checks.assertJavaStacks(dump.run().succeeded().stdout());
    Files.delete(Arm32Checks.KEPT_CORE);
  }

  @Test
  void suspensionsMakeNoSystemCallFail(@TempDir(factory = Guest.SharedFolder.class) Path folder)
      throws IOException {
    BasicsInGuest.checkSystemCalls(OtherCpu.ARM32, folder);
  }

  private static void run(Object... arguments) {
    System.out.print(Guest.runMain(Arm32Checks.class.getName(), arguments).succeeded().stdout());
  }
}
