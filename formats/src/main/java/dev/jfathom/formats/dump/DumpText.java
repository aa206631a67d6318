package dev.jfathom.formats.dump;

import static dev.jfathom.formats.dump.ThreadText.quoted;
import static java.util.stream.Collectors.joining;

import dev.jfathom.core.SafeText;
import dev.jfathom.core.dump.Contention;
import dev.jfathom.core.dump.DumpOptions;
import dev.jfathom.core.dump.DumpedThread;
import dev.jfathom.core.dump.LockWait;
import dev.jfathom.core.dump.SameStacks;
import dev.jfathom.core.dump.ThreadDump;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Stream;

/** A dump in jstack's layout, except that findings such as deadlocks come before the threads. */
public final class DumpText {
  private static final int MAX_NAMES_IN_GROUP = 10;

  private DumpText() {}

  public static void write(ThreadDump dump, DumpOptions options, Writer out) throws IOException {
    boolean isJava = isJava(dump);
    out.write(heading(dump));
    for (List<DumpedThread> deadlock : dump.deadlocks()) {
      out.write(deadlock(deadlock, isJava));
    }
    int deadlocks = dump.deadlocks().size();
    if (deadlocks > 0) {
      out.write("Found " + deadlocks + (deadlocks == 1 ? " deadlock.\n\n" : " deadlocks.\n\n"));
    }
    ThreadText text = new ThreadText(options, new Contention(dump.threads()), isJava);
    List<DumpedThread> threads = options.threadsOf(dump);
    for (List<DumpedThread> group :
        options.group()
            ? SameStacks.of(threads, options)
            : threads.stream().map(List::of).toList()) {
      out.write(group.size() == 1 ? "" : groupHeading(group));
      out.write(text.of(group));
    }
    out.flush();
  }

  /** A dump of another runtime has jstack's layout, but not its words for Java's concepts. */
  private static boolean isJava(ThreadDump dump) {
    return dump.threads().stream()
        .flatMap(thread -> Stream.ofNullable(thread.stack()))
        .flatMap(stack -> stack.frames().stream())
        .noneMatch(frame -> frame.frame().isManaged() && !frame.frame().isJava());
  }

  private static String heading(ThreadDump dump) {
    StringBuilder text = new StringBuilder();
    if (dump.time() != null) {
      text.append(
          DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
              .format(dump.time().atZone(ZoneId.systemDefault())));
      text.append('\n');
    }
    text.append(
        SafeText.of(
            "Full thread dump "
                + dump.runtime()
                + " ("
                + dump.program()
                + ", pid "
                + dump.pid()
                + "):"));
    text.append("\n\n");
    dump.notes().forEach(note -> text.append(SafeText.of(note)).append('\n'));
    text.append(dump.notes().isEmpty() ? "" : "\n");
    if (dump.crash() != null) {
      text.append("The first thread below received ")
          .append(SafeText.of(dump.crash().description()));
      text.append(".\n\n");
    }
    return text.append(safepoint(dump)).toString();
  }

  private static String safepoint(ThreadDump dump) {
    return switch (dump.safepoint()) {
      case NONE, UNKNOWN -> "";
      case COLLECTING -> "The VM has stopped its Java threads for a garbage collection.\n\n";
      case REACHED ->
          "The VM has stopped its Java threads at a safepoint; its own thread shows why.\n\n";
      case REQUESTED ->
          "The VM is waiting for a safepoint, and every other Java thread waits with it.\n"
              + dump.safepointBlockers().stream()
                  .map(thread ->
                      "The thread "
                          + quoted(thread.name())
                          + " keeps the VM from reaching the safepoint.\n")
                  .collect(joining())
              + "\n";
    };
  }

  private static String deadlock(List<DumpedThread> cycle, boolean isJava) {
    StringBuilder text =
        new StringBuilder(isJava ? "Found one Java-level deadlock:\n" : "Found one deadlock:\n");
    text.append("=============================\n");
    for (int i = 0; i < cycle.size(); i++) {
      LockWait wait = cycle.get(i).lockWait();
      if (wait != null) {
        text.append(quoted(cycle.get(i).name()))
            .append(":\n  waiting ")
            .append(awaited(wait))
            .append(",\n  ")
            .append(ThreadText.ownedBy(wait))
            .append(quoted(cycle.get((i + 1) % cycle.size()).name()))
            .append('\n');
      }
    }
    return text.append('\n').toString();
  }

  private static String awaited(LockWait wait) {
    return switch (wait.kind()) {
      case PARK -> "for ownable synchronizer " + ThreadText.lock(wait.lock());
      case INITIALIZATION -> ThreadText.onInitialization(wait);
      case ENTER, NOTIFICATION, REENTER -> "to lock monitor " + ThreadText.lock(wait.lock());
    };
  }

  private static String groupHeading(List<DumpedThread> group) {
    String names =
        group.stream().limit(MAX_NAMES_IN_GROUP).map(t -> quoted(t.name())).collect(joining(", "));
    int more = group.size() - MAX_NAMES_IN_GROUP;
    return group.size()
        + " threads have this stack: "
        + names
        + (more > 0 ? " and " + more + " more\n" : "\n");
  }
}
