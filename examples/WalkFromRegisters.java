import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jfathom.Registers;
import dev.jfathom.Target;
import dev.jfathom.TargetThread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Walks a crashed thread from the registers in the JVM's crash report, so that the stack begins at
 * the fault and not in the code that wrote the report.
 *
 * <p>Usage: WalkFromRegisters CORE HS_ERR_FILE
 */
public class WalkFromRegisters {
  public static void main(String[] args) throws IOException {
    String report = Files.readString(Path.of(args[1]), ISO_8859_1);
    Registers fault =
        Registers.of(find(report, "RIP"), find(report, "RSP"), find(report, "RBP"))
            .with("rbx", find(report, "RBX"))
            .with("r13", find(report, "R13"));
    try (Target target = Target.ofCore(Path.of(args[0]))) {
      TargetThread thread = target.crash().orElseThrow().thread();
      System.out.println(target.snapshot(thread, fault));
    }
  }

  private static long find(String report, String register) {
    var values = Pattern.compile(register + "=0x(\\p{XDigit}+)").matcher(report).results();
    return Long.parseUnsignedLong(values.findFirst().orElseThrow().group(1), 16);
  }
}
