package dev.jfathom.recorder.news;

import com.carrotsearch.hppc.IntHashSet;
import dev.jfathom.linux.proc.Host;
import dev.jfathom.linux.proc.PidWatch;
import dev.jfathom.linux.proc.ProcessFiles;
import dev.jfathom.recorder.capture.SampleSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** Finds in /proc what perf would have told: new code, new programs and new child processes. */
public final class ProcessNews {
  private static final class Member {
    final ProcessFiles files;
    final PidWatch pidWatch;
    String program = "";
    CodeWatch code;

    Member(int pid, SampleSink sink) {
      files = new ProcessFiles(pid);
      code = new CodeWatch(files, sink);
      pidWatch = new PidWatch(pid);
    }
  }

  private final SampleSink sink;
  private final List<Member> family = new ArrayList<>();
  private IntHashSet seen = new IntHashSet();
  private int newestId;

  public ProcessNews(SampleSink sink) {
    this.sink = sink;
  }

  public void follow(int pid) {
    family.add(new Member(pid, sink));
  }

  /** The processes that are followed, other than this one. */
  public int[] descendantsOf(int pid) {
    return Arrays.stream(pids()).filter(member -> member != pid).toArray();
  }

  int[] pids() {
    return family.stream().mapToInt(member -> member.files.pid()).toArray();
  }

  /** Follows the children that members have started. One that is already an orphan is missed. */
  public void findChildren(IntConsumer found) {
    int newest = Host.newestThreadId();
    if (newest == newestId) {
      return;
    }
    newestId = newest;
    family.removeIf(member -> member.pidWatch.isReaped());
    int[] processes = Host.processes();
    IntHashSet members = IntHashSet.from(pids());
    for (int pid : processes) {
      if (!seen.contains(pid) && members.contains(new ProcessFiles(pid).parent())) {
        members.add(pid);
        follow(pid);
        found.accept(pid);
      }
    }
    seen = IntHashSet.from(processes);
  }

  public void reportCode() {
    for (int i = family.size() - 1; i >= 0; i--) {
      Member member = family.get(i);
      String program = member.files.programStamp();
      if (member.pidWatch.isReaped()) {
        family.remove(i);
      } else if (!program.isEmpty()) {
        report(member, program);
      } else {
        // Another user's stamp takes more rights than its mappings.
        member.code.look();
      }
    }
  }

  public void close() {
    family.forEach(member -> member.pidWatch.close());
  }

  private void report(Member member, String program) {
    int pid = member.files.pid();
    if (!program.equals(member.program) && !member.program.isEmpty()) {
      sink.execed(pid);
      member.code = new CodeWatch(member.files, sink);
    }
    member.program = program;
    member.code.look();
  }
}
