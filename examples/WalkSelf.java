import dev.jfathom.Frame;
import dev.jfathom.Inlining;
import dev.jfathom.Snapshot;
import dev.jfathom.Target;

/** Prints its own stack, with the VM's frames that run a class's initialiser. Needs no rights. */
public class WalkSelf {
  static class Lazy {
    static final Snapshot FIRST_USE;

    static {
      try (Target self = Target.ofCurrentProcess()) {
        FIRST_USE = self.snapshotCurrentThread();
      }
    }
  }

  public static void main(String[] args) {
    Snapshot snapshot = Lazy.FIRST_USE;
    System.out.println(snapshot.frameCount(Inlining.INCLUDE) + " frames, " + snapshot.status());
    for (Frame frame : snapshot.frames(Inlining.INCLUDE)) {
      System.out.printf(
          "pc %012x  sp %012x  %-6s %s%n", frame.pc(), frame.sp(), frame.kind(), frame);
    }
  }
}
