import dev.jfathom.Crash;
import dev.jfathom.Target;
import java.nio.file.Path;

/**
 * Prints why a JVM died, and where.
 *
 * <p>Usage: ExplainCore CORE [SYSROOT]
 */
public class ExplainCore {
  public static void main(String[] args) {
    Path sysroot = Path.of(args.length > 1 ? args[1] : "/");
    try (Target target = Target.ofCore(Path.of(args[0]), sysroot)) {
      Crash crash = target.crash().orElseThrow();
      System.out.println(crash.description());
      System.out.println(target.snapshot(crash.thread()));
      target.warnings().forEach(System.err::println);
    }
  }
}
