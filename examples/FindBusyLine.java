import dev.jfathom.Frame;
import dev.jfathom.Inlining;
import dev.jfathom.Snapshot;
import dev.jfathom.Target;
import dev.jfathom.TargetThread;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes snapshots of one thread now, and walks them later, each only as far as its first Java
 * frame.
 *
 * <p>Usage: FindBusyLine PID THREAD_NAME
 */
public class FindBusyLine {
  public static void main(String[] args) throws InterruptedException {
    List<Snapshot> snapshots = new ArrayList<>();
    try (Target target = Target.ofProcess(Long.parseLong(args[0]))) {
      TargetThread thread =
          target.threads().stream().filter(t -> t.name().equals(args[1])).findAny().orElseThrow();
      for (int i = 0; i < 5; i++) {
        if (target.snapshot(thread) instanceof Snapshot snapshot) {
          snapshots.add(snapshot);
        }
        Thread.sleep(10);
      }
    }
    for (Snapshot snapshot : snapshots) {
      snapshot.walk(Inlining.INCLUDE, FindBusyLine::printIfJava);
    }
  }

  /** Returns whether the walk should go on. */
  private static boolean printIfJava(Frame frame) {
    if (frame.kind() != Frame.Kind.JAVA) {
      return true;
    }
    System.out.printf("%s %s%s%n", frame, frame.tier(), frame.isInlined() ? " inlined" : "");
    return false;
  }
}
