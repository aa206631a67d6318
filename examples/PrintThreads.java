import dev.jfathom.Refusal;
import dev.jfathom.Snapshot;
import dev.jfathom.Target;
import dev.jfathom.TargetThread;

/**
 * Prints the stack of each Java thread of a running JVM.
 *
 * <p>Usage: PrintThreads PID
 */
public class PrintThreads {
  public static void main(String[] args) {
    try (Target target = Target.ofProcess(Long.parseLong(args[0]))) {
      System.out.println(target.runtime());
      for (TargetThread thread : target.threads()) {
        if (thread.isJavaThread()) {
          switch (target.snapshot(thread)) {
            case Snapshot snapshot -> System.out.println(snapshot);
            case Refusal refusal -> System.out.println(thread + ": " + refusal.reason());
          }
        }
      }
    }
  }
}
